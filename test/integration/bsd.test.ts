// Lab hosts without /proc, whose tools behave as those of macOS and the BSDs. See test/lab/bsd.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runPlaybook } from 'tsible';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { play } from '../support/project.js';
import { startNamespaces } from '../support/real-hosts.js';

const SYSTEMS = { h2: 'Darwin', h3: 'FreeBSD', h4: 'OpenBSD' };
const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const folder = mkdtempSync(join(tmpdir(), 'tsible-bsd-'));
let lab: Awaited<ReturnType<typeof startNamespaces>>;
beforeAll(async () => {
  lab = await startNamespaces(4);
  const tasks = `- command: "${here('../lab/bsd/install')} {{ systems[inventory_hostname] }} ${folder}/{{ inventory_hostname }}"
  delegate_to: localhost
  become: false
- copy: {src: "${folder}/{{ inventory_hostname }}/", dest: /usr/local/bin, mode: "0755", local_follow: false}
- shell: |
    printf 'permit guarded\\n' >/etc/doas.conf
    rm /usr/bin/sha*sum /usr/bin/md5sum /usr/bin/lsattr /usr/bin/setsid /usr/bin/timeout /etc/os-release
    {{ 'rm /usr/bin/getent' if systems[inventory_hostname] == 'Darwin' else '' }}
    umount -l /sys /proc`;
  await run(play(tasks, 'h2:h3:h4'), { extraVars: { systems: SYSTEMS } });
});
afterAll(async () => {
  await lab?.stop();
  rmSync(folder, { recursive: true });
});

/** For each host, its counts and the results of its tasks by name. No task may fail. */
async function run(text, options = {}) {
  writeFileSync(join(folder, 'play.yml'), text);
  const env = { PATH: process.env.PATH, HOME: folder, BSD_BIN: process.env.BSD_BIN, TSIBLE_BRIDGE: 'off' };
  const given = { cwd: folder, env, inventory: lab.inventory, settings: { become: true }, ...options };
  const { hosts } = await runPlaybook({ ...given, playbook: 'play.yml' }).result;
  return Object.values(hosts).map(({ counts, tasks }) => {
    expect(counts, JSON.stringify(tasks.at(-1))).toMatchObject({ failed: 0, unreachable: 0 });
    const changed = tasks.filter(({ status }) => status === 'changed').map(({ task }) => task.position.line);
    return { changed, ...Object.fromEntries(tasks.map(({ task, result }) => [task.name, result])) };
  });
}

test('files, downloads, archives, git, cron and commands give the same as on Linux, and then change nothing', async () => {
  const playbook = readFileSync(here('bsd/files.yml'), 'utf8');
  mkdirSync(join(folder, 'tree'));
  for (let at = 0; at < 18; at++) writeFileSync(join(folder, `tree/f${at}`), `#!/bin/sh\necho ${at} "$@"\n`);
  writeFileSync(join(folder, 'large'), 'large\n'.repeat(60_000));
  execFileSync('sh', ['-c', 'tar czf packed.tar.gz tree/f1 tree/f2 && zip -q packed.zip tree/f3'], { cwd: folder });
  const summaries = (hosts) => hosts.map(({ changed, report }) => ({ changed, report: report.msg }));

  const [linux, ...others] = summaries(await run(playbook, { extraVars: { is_first: true } }));
  const again = summaries(await run(playbook, { extraVars: { is_first: false } }));

  expect(linux.report.tree.length).toBeGreaterThan(50);
  expect(others).toEqual([linux, linux, linux]);
  expect(again).toEqual(Array(4).fill({ changed: [], report: linux.report }));
});

test('the common facts are those of the system, and those of Linux alone are absent', async () => {
  const hosts = await run(play('- {name: facts, setup: }', 'h2:h3:h4'));

  const names = [
    'system',
    'os_family',
    'distribution',
    'distribution_version',
    'service_mgr',
    'hostname',
    'user_dir',
    'memtotal_mb',
  ];
  expect(hosts.map(({ facts }) => names.map((name) => facts.ansible_facts[`ansible_${name}`]))).toEqual([
    ['Darwin', 'Darwin', 'MacOSX', '15.5', 'launchd', 'h2', '/root', 16384],
    ['FreeBSD', 'FreeBSD', 'FreeBSD', '14.2', 'bsdinit', 'h3', '/root', 3949],
    ['OpenBSD', 'OpenBSD', 'OpenBSD', '7.6', 'bsdinit', 'h4', '/root', 2031],
  ]);
  const [{ facts }] = hosts;
  expect(facts.ansible_facts).toMatchObject({
    ansible_default_ipv4: { interface: 'en0', gateway: '192.0.2.1', address: '192.0.2.10', netmask: '255.255.255.0' },
    ansible_all_ipv4_addresses: ['192.0.2.10'],
    ansible_all_ipv6_addresses: ['2001:db8::10'],
  });
  expect(facts.ansible_facts).not.toHaveProperty('ansible_mounts');
});

test('a become method that needs a terminal gets one', async () => {
  const tasks = `- name: whoami
  command: id -un
  become_method: doas
  vars: {ansible_user: guarded, ansible_become_password: secret}`;

  const hosts = await run(play(tasks, 'h2:h3:h4'));

  expect(hosts.map(({ whoami }) => whoami.stdout)).toEqual(['root', 'root', 'root']);
});

test('without the bridge, accounts, packages and services fail by name', async () => {
  const modules = {
    user: 'name=a',
    group: 'name=a',
    package: 'name=a',
    service: 'name=a state=started',
    hostname: 'name=a',
  };
  const tasks = Object.entries(modules).map(
    ([name, args]) => `- {name: ${name}, ${name}: ${args}, ignore_errors: true}`,
  );

  const [results] = await run(play(tasks.join('\n'), 'h3'));

  for (const name of Object.keys(modules))
    expect(results[name].msg).toBe(`ansible.builtin.${name} is implemented for Linux, and this host runs FreeBSD.`);
});
