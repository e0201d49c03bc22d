import { fakeHost, runModule } from '@tsible/core/testing';
import { expect, test } from 'vitest';
import { getent } from './getent.js';
import { group } from './group.js';
import { user } from './user/user.js';

const ADA = 'ada:x:1000:50:Ada:/home/ada:/bin/sh';
const userState = ({ passwd = ADA, shadow = '', groups = 'staff:x:50:' }) => ({
  stdout: [passwd, shadow, groups, passwd && 'yes', ''].join('\0'),
});

test('a group that is as wanted takes one round trip', async () => {
  const host = fakeHost({ 'read-group.sh staff': { stdout: 'staff:x:50:\n' } });
  expect(await runModule(group, { host, params: { name: 'staff', gid: 50 } })).toMatchObject({
    changed: false,
    gid: 50,
  });
  expect(host.roundTrips).toBe(1);
});

test('getent takes one round trip', async () => {
  const host = fakeHost({ 'getent.sh passwd ada': { stdout: `${ADA}\n` } });
  const { ansible_facts } = await runModule(getent, { host, params: { database: 'passwd', key: 'ada' } });
  expect(ansible_facts.get('getent_passwd').get('ada')).toEqual(['x', '1000', '50', 'Ada', '/home/ada', '/bin/sh']);
  expect(host.roundTrips).toBe(1);
});

test('a user that is as wanted takes one round trip', async () => {
  const state = userState({ shadow: 'ada:$6$a$b:1:0:90:7:::', groups: 'staff:x:50:\nweb:x:60:ada' });
  const host = fakeHost({ 'read-user.sh ada yes yes  staff web': state });
  const params = {
    name: 'ada',
    group: 'staff',
    groups: 'web',
    password: '$6$a$b',
    password_expire_max: 90,
    expires: -1,
  };
  expect(await runModule(user, { host, params })).toMatchObject({ changed: false, uid: 1000 });
  expect(host.roundTrips).toBe(1);
});

test("a password's hash goes on standard input", async () => {
  const host = fakeHost({ 'read-user.sh ada yes   ada': userState({ shadow: 'ada:old:1::::::' }), 'chpasswd -e': {} });
  await runModule(user, { host, params: { name: 'ada', password: '$6$a$b' } });
  expect(host.calls).toContainEqual({ argv: ['chpasswd', '-e'], stdin: 'ada:$6$a$b\n' });
  expect(host.commands.join()).not.toContain('$6$');
});

test('a line break in a hash, which would set another account, is refused before any change', async () => {
  const host = fakeHost({ 'read-user.sh ada yes   ada': userState({ passwd: '' }) });
  const params = { name: 'ada', password: '$6$a$b\nroot:x' };
  await expect(runModule(user, { host, params })).rejects.toMatchObject({ code: 'password-invalid' });
});

test('a host without the shadow tools is told so', async () => {
  const host = fakeHost({ 'read-group.sh web': { stdout: '' }, 'groupadd -- web': { rc: 2, notStarted: 'program' } });
  await expect(runModule(group, { host, params: { name: 'web' } })).rejects.toThrow('"groupadd"');
});
