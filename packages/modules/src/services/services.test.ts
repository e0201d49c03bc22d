import { fakeHost, runModule } from '@tsible/core/testing';
import { expect, test } from 'vitest';
import { service } from './service.js';
import { parseProperties } from './systemctl.js';
import { systemd } from './systemd.js';

const unit = (activeState, more = {}) =>
  fakeHost({
    'systemctl show -- web': { stdout: `LoadState=loaded\nActiveState=${activeState}\n` },
    'systemctl is-enabled -- web': { stdout: 'enabled\n' },
    ...more,
  });
const withManager = (name) => ({ fact: () => name });

test.each(['active', 'activating', 'reloading'])(
  'a unit that is %s is left alone, in one round trip',
  async (state) => {
    const host = unit(state);

    const result = await runModule(systemd, { host, params: { name: 'web', state: 'started', enabled: true } });

    expect(result).toMatchObject({ changed: false, state: 'started', enabled: true });
    expect(host.roundTrips).toBe(1);
  },
);

test.each([
  ['started', 'start'],
  ['stopped', 'stop'],
])('a unit that is on its way down is %s with an action', async (state, verb) => {
  const host = unit('deactivating', { [`systemctl ${verb} -- web`]: {} });

  expect(await runModule(systemd, { host, params: { name: 'web', state } })).toMatchObject({ changed: true });
  expect(host.commands.at(-1)).toBe(`systemctl ${verb} -- web`);
});

test('in a chroot a unit is enabled, and its state is left with a warning', async () => {
  const warnings = [];
  const host = fakeHost({
    'systemctl show -- web': { stderr: "Running in chroot, ignoring command 'show'\n" },
    'systemctl is-enabled -- web': { rc: 1, stdout: 'disabled\n' },
    'systemctl enable -- web': {},
  });
  const params = { name: 'web', state: 'started', enabled: true };

  const result = await runModule(systemd, { host, params, warn: (message) => warnings.push(message) });

  expect(result.changed).toBe(true);
  expect(warnings).toEqual([expect.stringContaining('chroot')]);
});

test("when systemd does not answer, the task fails with systemctl's reason", async () => {
  const host = unit('', { 'systemctl show -- web': { rc: 1, stderr: 'Failed to connect to bus: Host is down\n' } });

  await expect(runModule(systemd, { host, params: { name: 'web', state: 'started' } })).rejects.toThrow('Host is down');
});

test('a command that spans lines is one property', () => {
  const text = 'ExecStart={ path=/bin/sh ; argv[]=sh -c a\nB=c ; status=0/0 }\nDescription={ open\nId=web.service\n';

  expect(parseProperties(text)).toEqual({
    ExecStart: '{ path=/bin/sh ; argv[]=sh -c a\nB=c ; status=0/0 }',
    Description: '{ open',
    Id: 'web.service',
  });
});

test('an init script that is running and enabled costs one round trip', async () => {
  const host = fakeHost({ 'sysv-status.sh web': { stdout: 'yes 0\nweb is running\n' } });
  const params = { name: 'web', state: 'started', enabled: true };

  expect(await runModule(service, { host, params, controller: withManager('sysvinit') })).toMatchObject({
    changed: false,
  });
  expect(host.roundTrips).toBe(1);
});

test("the old state 'running' means started", async () => {
  const host = fakeHost({ 'sysv-status.sh web': { stdout: 'no 3\n' }, 'sysv-action.sh web start': {} });
  const params = { name: 'web', state: 'running', use: 'sysvinit' };

  expect(await runModule(service, { host, params })).toMatchObject({ changed: true, state: 'started' });
});

test('a pattern decides in place of the status of an init script', async () => {
  const host = fakeHost({
    'sysv-status.sh web': { stdout: 'no 1\nUsage\n' },
    'ps auxww': { stdout: 'root 7 /usr/bin/webd\n' },
  });
  const params = { name: 'web', state: 'started', pattern: 'bin/webd', use: 'sysvinit' };

  expect(await runModule(service, { host, params })).toMatchObject({ changed: false });
});

test('a service manager that is not implemented is named', async () => {
  const run = runModule(service, { params: { name: 'web', state: 'started' }, controller: withManager('runit') });

  await expect(run).rejects.toThrow("The service manager 'runit' is not implemented.");
});
