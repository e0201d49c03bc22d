import { fakeHost, runModule } from '@tsible/core/testing';
import { expect, test } from 'vitest';
import { modprobe } from './modprobe.js';
import { persistenceEdits } from './module-files.js';
import { seboolean } from './selinux.js';
import { sysctl, withSetting } from './sysctl.js';

test('a sysctl that is already in the file and in the kernel costs one round trip', async () => {
  const host = fakeHost({
    'cat -- /etc/sysctl.conf': { stdout: 'net.ipv4.tcp_rmem = 1 2 3\r\n' },
    'sysctl -e -n net.ipv4.tcp_rmem': { stdout: '1\t2\t3\n' },
  });

  const result = await runModule(sysctl, { host, params: { name: 'net.ipv4.tcp_rmem', value: '1 2 3' } });

  expect(result).toEqual({ changed: false });
  expect(host.roundTrips).toBe(1);
});

test('a sysctl file that cannot be read is not taken for an empty one', async () => {
  const host = fakeHost({ 'cat -- /etc/sysctl.conf': { rc: 1, stderr: 'Permission denied' }, 'sysctl -e -n a': {} });

  await expect(runModule(sysctl, { host, params: { name: 'a', state: 'absent' } })).rejects.toThrow(
    'Permission denied',
  );
});

test.each([
  ['a last line without a newline', 'b=1', 'b=1\na=2\n'],
  ['CRLF', '# note\r\na = 1\r\n', '# note\na=2\n'],
  ['a key that is set twice stays after one that it undoes', 'b=1\nc=2\nb=3\n', 'c=2\nb=3\na=2\n'],
  ['a key that is set twice keeps the value in force', 'b=1\nb=3\n', 'b=3\na=2\n'],
  ['a comment that names the key', '#a=1\n', '#a=1\na=2\n'],
])('setting a sysctl: %s', (_, before, after) => {
  expect(withSetting(before, 'a', '2')).toBe(after);
});

test.each([
  [sysctl, { name: 'a', value: '1\nb=2' }, 'value must be one line.'],
  [sysctl, { name: '--system', value: 1 }, "'--system' is not a sysctl's name."],
  [modprobe, { name: '../x' }, "'../x' is not a module's name."],
])('bad input fails before the host is touched (%#)', async (module, params, message) => {
  await expect(runModule(module, { params })).rejects.toThrow(message);
});

function persist(files, wanted) {
  const edits = persistenceEdits(new Map(Object.entries(files)), { persistent: 'present', ...wanted });
  return Object.fromEntries(edits.map(({ path, apply }) => [path, apply(files[path] ?? '')]));
}

test('a module is persistent under either spelling, with its options on one line or several', () => {
  const files = {
    '/etc/modules-load.d/k8s.conf': 'ip_vs\r\n',
    '/etc/modprobe.d/k8s.conf': 'options ip_vs a=1 b="x y"\n',
  };

  expect(persist(files, { name: 'ip-vs', params: 'b="x y" a=1' })).toEqual({});
});

test('new options displace the old ones, and other lines stay', () => {
  const files = {
    '/etc/modules-load.d/k8s.conf': 'ip_vs_rr\n',
    '/etc/modprobe.d/k8s.conf': 'options ip_vs a=1\noptions ip_vs_rr a=1\n',
    '/etc/modprobe.d/ip_vs.conf': 'options ip_vs b=1\nsoftdep ip_vs pre: x',
  };

  expect(persist(files, { name: 'ip_vs', params: 'a=2' })).toEqual({
    '/etc/modules-load.d/ip_vs.conf': 'ip_vs\n',
    '/etc/modprobe.d/k8s.conf': '#options ip_vs a=1\noptions ip_vs_rr a=1\n',
    '/etc/modprobe.d/ip_vs.conf': 'softdep ip_vs pre: x\noptions ip_vs a=2\n',
  });
});

test.each([
  ['httpd_use_nfs=1\n', false],
  ['httpd_use_nfs=0\n', true],
  ['', true],
])('without semanage, a persistent boolean is compared with the stored %j', async (stored, changed) => {
  const files = new Map([
    ['/etc/selinux/config', 'SELINUXTYPE=targeted\n'],
    ['/var/lib/selinux/targeted/active/booleans.local', stored],
  ]);
  const fake = fakeHost({
    getenforce: { stdout: 'Enforcing\n' },
    'getsebool httpd_use_nfs': { stdout: 'httpd_use_nfs --> on\n' },
    'semanage boolean -l -n': { rc: 2, notStarted: 'program' },
  });
  const host = Object.assign(fake, { files: { survey: async () => ({ files }) } });
  const params = { name: 'httpd_use_nfs', state: true, persistent: true };

  expect(await runModule(seboolean, { host, params, checkMode: true })).toMatchObject({ changed });
});
