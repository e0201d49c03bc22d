// Programs that behave as those of other distributions do. Each is a stand-in on a Debian lab host.
import { expect, test } from 'vitest';
import { embedded } from '../support/library.js';
import { startNamespaces } from '../support/real-hosts.js';
import { useSshLab } from '../support/ssh-lab.js';

const { lab, asRoot } = useSshLab(startNamespaces);

/** Runs the tasks while `script` takes the place of a program. The real one is `$real` there. */
async function withProgram(name, script, tasks) {
  const path = `/usr/local/sbin/${name}`;
  await asRoot(`printf '#!/bin/sh\\nreal=%s\\n%s\\n' "$(command -v ${name})" "$1" >${path}; chmod 755 ${path}`, [
    script,
  ]);
  const playbook = [{ hosts: 'all', become: true, gather_facts: false, ignore_errors: true, tasks }];
  const { hosts } = await embedded()
    .start({ playbook, inventory: lab.inventory })
    .result.finally(() => asRoot(`rm ${path}`));
  return hosts.h1.tasks;
}

const statuses = (tasks) => tasks.map(({ status }) => status);

test("Alpine's getent takes no `--`, and stops at the first key that is missing", async () => {
  await asRoot('useradd leaver && groupadd builders');
  const getent =
    'case $1 in -*) exit 1 ;; esac; [ $# -gt 1 ] || exec $real "$1"; d=$1; shift; for k; do $real "$d" "$k" || exit; done';

  const tasks = await withProgram('getent', getent, [
    { user: { name: 'leaver', state: 'absent' } },
    { user: { name: 'joiner', groups: ['builders'] } },
    { file: { path: '/home/joiner', group: 'builders' } },
    { command: 'id -Gn joiner' },
  ]);

  expect(statuses(tasks)).toEqual(['changed', 'changed', 'changed', 'changed']);
  expect(tasks[3].result.stdout).toBe('joiner builders');
});

test('a getent that fails is an error, and never a missing account', async () => {
  const tasks = await withProgram('getent', 'exit 1', [
    { user: { name: 'guarded', state: 'absent' } },
    { group: { name: 'guarded', state: 'absent' } },
    { authorized_key: { user: 'guarded', key: 'ssh-ed25519 AAAA' } },
    { file: { path: '/tmp', group: 'guarded' } },
  ]);

  expect(tasks.map(({ result }) => result.msg)).toEqual(Array(4).fill(expect.stringContaining('getent')));
});

test('the chpasswd of shadow 4.19 refuses what is no hash', async () => {
  const tasks = await withProgram('chpasswd', 'exit 1', [
    { user: { name: 'service', password: '!!' } },
    { command: 'grep ^service: /etc/shadow' },
  ]);

  expect(tasks[1].result.stdout).toMatch(/^service:!!:/);
});

test('the head of uutils stops at the first file that it cannot read', async () => {
  const head =
    'case $3 in /dev/null) n=$2; shift 2; for f; do printf "\\n==> %s <==\\n" "$f"; $real -c $n "$f" || exit; done ;; *) exec $real "$@" ;; esac';

  const [{ result }] = await withProgram('head', head, [{ setup: null }]);

  expect(result.ansible_facts).toMatchObject({
    ansible_system: 'Linux',
    ansible_hostname: 'h1',
    ansible_lo: { mtu: 65536 },
  });
  expect(result.ansible_facts.ansible_memtotal_mb).toBeGreaterThan(0);
});

test('a systemctl without a bus is an error, and not a missing unit', async () => {
  const [{ status, result }] = await withProgram('systemctl', 'echo Failed to connect to bus >&2; exit 1', [
    { systemd_service: { name: 'shop' } },
  ]);

  expect([status, result.msg]).toEqual(['failed', expect.stringContaining('bus')]);
});

test('a host without md5sum still copies', async () => {
  const [{ status, result }] = await withProgram('md5sum', 'exit 127', [
    { copy: { src: '/bin/sh', dest: '/tmp/sh', remote_src: true } },
  ]);

  expect([status, result.md5sum]).toEqual(['changed', null]);
});
