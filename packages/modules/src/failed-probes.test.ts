// A program that fails while a module reads the host must fail the task. It may not count as "absent" or "unchanged".
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fakeHost, runModule } from '@tsible/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import getentScript from './accounts/getent.sh';
import { iptables } from './firewall/iptables.js';
import { ufw } from './firewall/ufw.js';
import { apk } from './packages/apk.js';
import { apt } from './packages/apt/apt.js';
import { debconf } from './packages/apt/debconf.js';
import queryInstalledScript from './packages/dnf/query-installed.sh';
import { rpmKey } from './packages/keys/rpm-key.js';
import { systemd } from './services/systemd.js';
import { alternatives } from './system/alternatives.js';
import { cron } from './system/cron/cron.js';
import { localeGen } from './system/locale-gen.js';
import { seboolean } from './system/selinux.js';

const BROKEN = { rc: 1, stderr: 'it is broken' };
const LOCKED = { ...BROKEN, rc: 4 };
const ABSENT = { name: 'a', state: 'absent' };
const BOOLEAN = { name: 'a', state: true, persistent: true, ignore_selinux_state: false };
const RPM_KEYS = 'rpm -q gpg-pubkey --qf %{NAME}-%{VERSION}-%{RELEASE}\\n%{DESCRIPTION}\\n';

test.each([
  ['dpkg-query', apt, ABSENT, { 'read-status.sh  Package: a a': BROKEN }],
  ['date', apt, { cache_valid_time: 60 }, { 'read-status.sh yes ': { ...BROKEN, rc: 0, stdout: '\0\0\0' } }],
  [
    'systemctl is-enabled',
    systemd,
    { name: 'a', enabled: false },
    { 'systemctl show -- a': { stdout: 'UnitFileState=enabled\n' }, 'systemctl is-enabled -- a': BROKEN },
  ],
  ['apk', apk, ABSENT, { 'cat -- /etc/apk/world': {}, 'apk info --installed a': BROKEN }],
  ["cat of apk's world", apk, { name: 'a' }, { 'cat -- /etc/apk/world': BROKEN, 'apk info --installed a': {} }],
  ['rpm', rpmKey, { key: 'DEADB33F', state: 'absent' }, { [RPM_KEYS]: BROKEN }],
  [
    'debconf-communicate',
    debconf,
    { name: 'a', question: 'a/b', vtype: 'password', value: 'c' },
    { 'debconf-show a': { stdout: '* a/b: (password omitted)\n' }, 'debconf-communicate': BROKEN },
  ],
  ['update-alternatives', alternatives, { ...ABSENT, path: '/bin/a' }, { 'update-alternatives --display a': BROKEN }],
  ['getenforce', seboolean, BOOLEAN, { getenforce: BROKEN }],
  [
    'semanage',
    seboolean,
    BOOLEAN,
    {
      getenforce: { stdout: 'Enforcing\n' },
      'getsebool a': { stdout: 'a --> on\n' },
      'semanage boolean -l -n': BROKEN,
    },
  ],
  [
    'iptables -L',
    iptables,
    { chain: 'A', chain_management: true, state: 'absent' },
    { 'iptables -t filter -L A': LOCKED },
  ],
  ['iptables -C', iptables, { chain: 'A', jump: 'DROP' }, { 'iptables -t filter -C A -j DROP': LOCKED }],
  [
    "cat of ufw's rules",
    ufw,
    { rule: 'allow', port: '22' },
    {
      'ufw status verbose': {},
      'cat /etc/ufw/user.rules /etc/ufw/user6.rules /etc/ufw/ufw.conf /etc/default/ufw': BROKEN,
    },
  ],
])('a failure of %s fails the task', async (_, module, params, replies) => {
  await expect(runModule(module, { host: fakeHost(replies), params })).rejects.toThrow('it is broken');
});

test('a silent failure of crontab fails the task', async () => {
  const host = fakeHost({ 'crontab -l': { rc: 1 } });

  await expect(runModule(cron, { host, params: ABSENT })).rejects.toThrow('crontab -l ended with the code 1');
});

test('a failure of locale fails the task', async () => {
  const survey = async () => ({ files: new Map([['/etc/locale.gen', 'de_DE.UTF-8 UTF-8\n']]), probes: new Map() });
  const host = Object.defineProperty(fakeHost(), 'files', { value: { survey } });

  await expect(runModule(localeGen, { host, params: { name: 'de_DE.UTF-8', state: 'absent' } })).rejects.toThrow(
    "'locale -a'",
  );
});

/** Runs a script on this machine, with one program as all that the PATH has. */
function runWithOnly(program, body, script, args) {
  const directory = mkdtempSync(join(tmpdir(), 'tsible-probe-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  writeFileSync(join(directory, program), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return spawnSync('/bin/sh', ['-c', script.text, 'sh', ...args], { env: { PATH: directory }, encoding: 'utf8' });
}

test.each([
  'echo "it is broken" >&2',
  'echo "error: cannot open Packages database in /var/lib/rpm" >&2; echo "package a is not installed"',
])('a package is not absent because rpm does: %s', (body) => {
  const result = runWithOnly('rpm', `${body}; exit 1`, queryInstalledScript, ['/', 'dnf', 'a']);

  expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining('rpm could not query') });
});

test("a Mac's /etc/passwd does not stand in for getent", () => {
  const result = runWithOnly('dscacheutil', '', getentScript, ['passwd', 'alice']);

  expect(result).toMatchObject({ status: 127, stderr: 'getent is not installed.\n' });
});
