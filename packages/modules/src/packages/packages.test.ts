import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fakeHost, localHost, runModule } from '@tsible/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { apt } from './apt/apt.js';
import { compareVersions } from './apt/version.js';
import { dnf } from './dnf/dnf.js';
import { queryInstalled } from './dnf/rpm.js';
import { parseTransaction } from './dnf/table.js';
import { genericPackage } from './package.js';

const dpkg = (...lines) => ({ stdout: `100\x00150\0\0dpkg amd64 1 install ok installed\n${lines.join('\n')}\n` });

test.each([
  [{ name: 'tar>=1.9' }, 'tar amd64 1.34-1 hold ok installed'],
  [{ name: 'tar', state: 'installed' }, 'tar all 1 install ok installed'],
  [{ name: 'tar', state: 'removed' }, 'tar amd64 1 deinstall ok config-files'],
  [{ name: 'tar', state: 'absent' }, 'tar i386 1 install ok installed'],
])('apt %j takes one round trip when dpkg says %s', async (params, line) => {
  const host = fakeHost({ 'read-status.sh  Package: tar tar': dpkg(line) });
  expect(await runModule(apt, { host, params })).toMatchObject({ changed: false });
  expect(host.roundTrips).toBe(1);
});

test('apt asks once for the candidates of a whole list, and judges each by its own', async () => {
  const policy = (heading, version) => `${heading}:\n  Installed: (none)\n  Candidate: ${version}\n  Version table:\n`;
  const host = fakeHost({
    'read-status.sh  Package: tar\nPackage: zip\nPackage: zip tar zip zip': dpkg(),
    'apt-cache policy -- tar:amd64 zip zip:i386': {
      stdout: policy('tar', '2') + policy('zip', '3') + policy('zip:i386', '1'),
    },
  });
  const run = runModule(apt, { host, params: { name: ['tar:amd64>=2', 'zip>=3', 'zip:i386>=2'] } });
  await expect(run).rejects.toThrow('no available installation candidate for zip>=2');
  expect(host.roundTrips).toBe(2);
});

test('lists that are still valid are not updated', async () => {
  const host = fakeHost({ 'read-status.sh yes ': dpkg() });
  const result = await runModule(apt, { host, params: { update_cache: true, cache_valid_time: 60 } });
  expect(result).toEqual({ changed: false, cache_updated: false, cache_update_time: 100 });
  expect(host.roundTrips).toBe(1);
});

test('a source that cannot be reached is tried again, and then fails the task', async () => {
  const host = fakeHost({ 'read-status.sh  ': dpkg(), 'apt-get update': { stderr: 'W: Failed to fetch it\n' } });
  const params = { update_cache: true, update_cache_retries: 3, update_cache_retry_max_delay: 0 };
  const attempts = [];
  const run = runModule(apt, { host, params, report: ({ attempt }) => attempts.push(attempt) });
  await expect(run).rejects.toThrow('Failed to update apt cache: W: Failed to fetch it');
  expect(attempts).toEqual([1, 2]);
});

const LOCKED = { rc: 100, stderr: 'E: Could not get lock /var/lib/apt/lists/lock.\n' };

test('lists that another process has locked are waited for, without using up the retries', async () => {
  const host = fakeHost({ 'read-status.sh  ': dpkg(), 'apt-get update': [LOCKED, {}] });
  await runModule(apt, { host, params: { update_cache: true, update_cache_retries: 1 } });
  expect(host.commands.filter((command) => command === 'apt-get update')).toHaveLength(2);
});

test('a lock that outlasts lock_timeout fails the task', async () => {
  const host = fakeHost({ 'read-status.sh  ': dpkg(), 'apt-get update': [LOCKED, {}] });
  const run = runModule(apt, { host, params: { update_cache: true, lock_timeout: 0 } });
  await expect(run).rejects.toThrow('Could not get lock');
});

test('an update within a second of the last one is a change', async () => {
  const host = fakeHost({
    'read-status.sh  ': [{ stdout: '100.1\n\0' }, { stdout: '100.6\n\0' }],
    'apt-get update': {},
  });
  const result = await runModule(apt, { host, params: { update_cache: true } });
  expect(result).toEqual({ changed: true, cache_updated: true, cache_update_time: 100 });
});

test.each(['tar-', '--purge', 'tar gzip', 'tar=1=2'])('apt refuses the name %j', async (name) => {
  await expect(runModule(apt, { params: { name } })).rejects.toMatchObject({ code: 'package-spec' });
});

test('versions are ordered as dpkg orders them', () => {
  const ordered = ['1.0~rc1', '1.0', '1.0-1', '1.0-1ubuntu1', '1.0-2', '1.0a', '1.0+b1', '1.9', '1.10', '1:0.1'];
  expect(ordered.toReversed().sort(compareVersions)).toEqual(ordered);
  expect(compareVersions('0:1.01', '1.1-0')).toBe(0);
});

test.each([
  ['present', '11'],
  ['absent', '00'],
])('dnf with state %s takes one round trip when nothing is to do', async (state, answers) => {
  const host = fakeHost({ 'query-installed.sh / dnf yum tar gzip': { stdout: `dnf\n${answers}` } });
  expect(await runModule(dnf, { host, params: { name: ['tar', 'gzip'], state } })).toMatchObject({ changed: false });
  expect(host.roundTrips).toBe(1);
});

test('rpm is started three times for a list of names of which only some are installed', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'tsible-rpm-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const rpm = `#!/bin/sh
echo >> "$0.log"
case $* in
  *--whatprovides*) printf 'no package provides %s\\n' a b c ;;
  *--qf*) printf 'package %s is not installed\\n' a b c; echo tar ;;
esac
exit 3`;
  writeFileSync(join(directory, 'rpm'), rpm, { mode: 0o755 });
  const host = localHost({ directory, environment: { PATH: `${directory}:/usr/bin:/bin` } });
  onTestFinished(() => host.close());
  const { installed } = await queryInstalled(host, ['a', 'b', 'tar', 'c'], { installroot: '/', use_backend: 'auto' });
  expect(installed).toEqual(['tar']);
  expect(readFileSync(join(directory, 'rpm.log'), 'utf8')).toHaveLength(3);
});

test('with lock_timeout, dnf gives up on a lock that it would wait for without end', async () => {
  const settings = '--setopt=exit_on_lock=1 --setopt=clean_requirements_on_remove=0 --setopt=localpkg_gpgcheck=1';
  const host = fakeHost({
    'query-installed.sh / dnf yum': { stdout: 'dnf\n' },
    [`dnf -y ${settings} clean expire-cache`]: { rc: 200, stderr: 'metadata already locked by 7\n' },
  });
  const run = runModule(dnf, { host, params: { update_cache: true, lock_timeout: 0 } });
  await expect(run).rejects.toThrow('metadata already locked by 7');
});

test("dnf's table is read across a wrapped row, without the packages that it skips", () => {
  const table = `Installing dependencies:
 a-very-long-name
        x86_64  2:1.0-1.el9  base  5.9 k
Upgrading:
 new    noarch  2-1          base  1 M
     replacing  old.noarch 1-1
Skipping packages with broken dependencies:
 bad    noarch  1-1          base  1 k

Transaction Summary
`;
  expect(parseTransaction(table).map(({ action, nevra }) => `${action} ${nevra}`)).toEqual([
    'install a-very-long-name-2:1.0-1.el9.x86_64',
    'upgrade new-2-1.noarch',
  ]);
});

test('package hands every option to the manager that the facts name, without asking the host', async () => {
  const controller = { fact: () => 'dnf', runModule: async (name, args) => ({ name, args: [...args] }) };
  const result = await runModule(genericPackage, { controller, params: { name: 'tar', enablerepo: 'epel' } });
  expect(result).toEqual({
    name: 'dnf',
    args: [
      ['name', 'tar'],
      ['enablerepo', 'epel'],
    ],
  });
});
