import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { allWritable, fakeHost, localHost, planFor, runModule } from '@tsible/core/testing';
import { afterAll, expect, test } from 'vitest';
import { cron } from './cron/cron.js';
import { hostname } from './hostname.js';
import { localeGen } from './locale-gen.js';
import { modprobe } from './modprobe.js';
import { mount } from './mount/mount.js';
import { sysctl } from './sysctl.js';
import { timezone } from './timezone.js';

const root = mkdtempSync(`${tmpdir()}/planned-settings-`);
const local = localHost();
afterAll(async () => {
  await local.close();
  rmSync(root, { recursive: true });
});

/** The host answers only these commands, and a survey finds only `files` and `probes`. */
function startPlan(replies, { files = {}, probes = {} } = {}) {
  const found = { files: new Map(Object.entries(files)), probes: new Map(Object.entries(probes)), paths: new Set() };
  const survey = async () => ({ ...found, scripts: [], ownNames: [] });
  const real = Object.assign(fakeHost(replies), {
    files: { ...allWritable(local.files), survey },
    script: local.script.bind(local),
  });
  const { machine, nextTask } = planFor(real);
  return {
    machine,
    async run(module, params) {
      const { host, findings } = nextTask();
      const { changed } = await runModule(module, { host, params });
      return findings.cause ? 'unknown' : changed;
    },
    settings: () =>
      Object.fromEntries(Array.from(machine.subjects.of('setting'), ([name, { after }]) => [name, after?.text])),
    textOf: (path) => machine.files.nodeAt(path).content.bytes.toString(),
  };
}

test('jobs add up in the planned crontab, and a bad one is refused', async () => {
  const { run, settings } = startPlan({ 'crontab -l': { stdout: 'MAILTO=a\n' } });
  const job = { user: 'root', name: 'a', job: 'date' };

  expect([await run(cron, job), await run(cron, job)]).toEqual([true, false]);

  expect(settings()).toEqual({ 'crontab of root': 'MAILTO=a\n#Ansible: a\n* * * * * date\n' });
  await expect(run(cron, { ...job, hour: 24 })).rejects.toThrow('bad hour');
});

test('a user who will not exist gets no crontab', async () => {
  const { run } = startPlan({ 'crontab -u nobody-here -l': { rc: 1, stderr: "user `nobody-here' unknown" } });

  await expect(run(cron, { user: 'nobody-here', name: 'a', job: 'date' })).rejects.toThrow('unknown');
});

function kernel(key, { value = '0', exists = 0, writable = 0 } = {}) {
  const path = `/proc/sys/${key.replaceAll('.', '/')}`;
  return {
    [`cat -- ${root}/sysctl.conf`]: { stdout: 'vm.b=5\n' },
    [`sysctl -e -n ${key}`]: { stdout: `${value}\n` },
    [`test -e ${path}`]: { rc: exists },
    [`test -w ${path}`]: { rc: writable },
  };
}
const sysctl_file = `${root}/sysctl.conf`;
writeFileSync(sysctl_file, 'vm.b=5\n');

test('a reload gives the kernel every value of the planned file', async () => {
  const { run, settings, textOf } = startPlan({ ...kernel('vm.a'), ...kernel('vm.b') });

  expect(await run(sysctl, { name: 'vm.a', value: 1, sysctl_file })).toBe(true);

  expect(textOf(sysctl_file)).toBe('vm.b=5\nvm.a=1\n');
  expect(settings()).toEqual({ 'kernel parameter vm.a': '1', 'kernel parameter vm.b': '5' });
  expect(await run(sysctl, { name: 'vm.a', value: 1, sysctl_file })).toBe(false);
  expect(await run(sysctl, { name: 'vm.b', value: 5, sysctl_file })).toBe(false);
});

test('a parameter that the kernel lacks fails, unless a planned module may bring it', async () => {
  const { run, settings } = startPlan({
    ...kernel('vm.b', { value: '', exists: 1 }),
    'modprobe -n br-netfilter': {},
    'modprobe --show-depends br-netfilter': { stdout: 'insmod /m/bridge.ko.xz \ninsmod /m/br_netfilter.ko \n' },
  });
  const params = { name: 'vm.b', value: 5, sysctl_file };
  await expect(run(sysctl, params)).rejects.toThrow('no parameter vm.b');

  expect([await run(modprobe, { name: 'br-netfilter' }), await run(modprobe, { name: 'bridge' })]).toEqual([
    true,
    false,
  ]);

  expect(settings()).toEqual({ 'kernel module bridge': 'loaded', 'kernel module br_netfilter': 'loaded' });
  expect(await run(sysctl, params)).toBe('unknown');
});

test("systemd's time zone is planned", async () => {
  const { run, settings } = startPlan({
    'timedatectl status': { stdout: 'Time zone: Etc/UTC (UTC, +0000)\n' },
    'test -f /usr/share/zoneinfo/Asia/Tokyo': {},
  });

  expect([await run(timezone, { name: 'Asia/Tokyo' }), await run(timezone, { name: 'Asia/Tokyo' })]).toEqual([
    true,
    false,
  ]);
  expect(settings()).toEqual({ 'time zone': 'Asia/Tokyo' });
});

test.each([[{}], [{ transient: 'old\n', static: 'old\n' }]])(
  'a host name is planned, given the probes %j',
  async (probes) => {
    const { run, settings, textOf } = startPlan({}, { files: { '/proc/sys/kernel/hostname': 'old\n' }, probes });

    expect([await run(hostname, { name: 'web' }), await run(hostname, { name: 'web' })]).toEqual([true, false]);

    expect(settings()).toEqual({ 'host name': 'web' });
    expect(textOf('/etc/hostname')).toBe('web\n');
  },
);

test('locale-gen also makes the locales that were only enabled', async () => {
  const files = { '/etc/locale.gen': '# de_DE.UTF-8 UTF-8\nfr_FR.UTF-8 UTF-8\n' };
  const { run, settings } = startPlan({}, { files, probes: { made: 'C\n' } });

  expect(await run(localeGen, { name: 'de_DE.UTF-8' })).toBe(true);

  expect(settings()).toEqual({ 'locale de_DE.utf8': 'generated', 'locale fr_FR.utf8': 'generated' });
  expect(await run(localeGen, { name: 'de_DE.UTF-8' })).toBe(false);
});

test('a mount is planned with its line and its mount point', async () => {
  const { run, settings, textOf, machine } = startPlan({});
  const [path, fstab] = [`${root}/data`, `${root}/fstab`];

  expect(await run(mount, { path, fstab, src: 'tmpfs', fstype: 'tmpfs', state: 'mounted' })).toBe(true);

  expect(textOf(fstab)).toBe(`tmpfs ${path} tmpfs defaults 0 0\n`);
  expect(machine.files.nodeAt(path).stat.kind).toBe('directory');
  expect(settings()).toEqual({ [`file system on ${path}`]: 'mounted' });
});
