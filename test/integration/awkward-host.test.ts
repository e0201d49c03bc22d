// Hosts whose file systems or processes get in the way. They need namespaces, since the tests mount.
import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';
import { startNamespaces } from '../support/real-hosts.js';
import { TRANSPORTS, useSshLab } from '../support/ssh-lab.js';

const { lab, asRoot } = useSshLab(startNamespaces);

function run(tasks, { files = {}, flags = '' } = {}) {
  const { runAsync } = project({ 'play.yml': play(tasks, 'all'), ...files });
  return runAsync(`tsible-playbook -i ${lab.inventory} --ssh-extra-args='-F /dev/null' ${flags} play.yml`);
}

/** Mounts a small, empty file system over each temporary folder, for the length of `work`. */
async function withTemporaryFolders(options, work) {
  await asRoot('for folder in /tmp /var/tmp; do mount -t tmpfs -o "mode=1777,size=64k,$1" tmpfs $folder; done', [
    options,
  ]);
  try {
    return await work();
  } finally {
    await asRoot('umount /tmp /var/tmp');
  }
}

test.each(['ro', 'noexec'])(
  'files, scripts, archives and async jobs need no temporary folder, which is %s',
  async (option) => {
    const tasks = `- file: {path: ~/${option}, state: directory}
- template: {src: greet.sh, dest: ~/${option}/rendered, validate: sh -n %s}
- script: greet.sh
  register: greeting
- command: tar -cf packed.tar greet.sh
  delegate_to: localhost
  become: false
- unarchive: {src: packed.tar, dest: ~/${option}}
- command: ls ~/${option}
  async: 30
  poll: 1
  register: job
- assert: {that: ["greeting.stdout_lines == ['guarded']", "job.stdout_lines == ['greet.sh', 'rendered']"]}`;
    const files = { 'greet.sh': '#!/bin/sh\nid -un\n' };

    const { status, output } = await withTemporaryFolders(option, () =>
      run(tasks, { files, flags: '-b --become-user guarded' }),
    );

    expect(status, output).toBe(0);
  },
);

test('a full disk does not stop the task that would clean it', async () => {
  const tasks = `- shell: cat /dev/zero >/tmp/full; cat /dev/zero >/var/tmp/full; df /tmp | grep 100%
- shell: seq 100000; rm /tmp/full /var/tmp/full
  register: cleaned
- assert: {that: cleaned.stdout_lines | length == 100000}`;

  const { status, output } = await withTemporaryFolders('rw', () => run(tasks));

  expect(status, output).toBe(0);
});

test('a bind-mounted file is written in place, and only with unsafe_writes', async () => {
  await asRoot('mkdir /srv/bound; cd /srv/bound; echo old >source; touch target; mount --bind source target');
  const copy = (more) => run(`- copy: {content: new, dest: /srv/bound/target, ${more}}`, { flags: '-b' });

  expect((await copy('')).output).toMatch(/busy/);
  expect(await asRoot('cat /srv/bound/source')).toBe('old\n');
  expect((await copy('unsafe_writes: true')).status).toBe(0);
  expect(await asRoot('cd /srv/bound; ls -A; cat source')).toBe('source\ntarget\nnew');
});

test.each(TRANSPORTS)(
  "timeout kills a command's tree through %s, and spares an earlier daemon",
  async (_name, program) => {
    const tasks = `- shell: sleep 300 >/dev/null 2>&1 & echo $! >/run/daemon
- shell: (trap '' TERM; sleep 301 & sleep 302) & sleep 303
  timeout: 1
  ignore_errors: true
  register: slow
- assert: {that: slow.timedout is defined}`;

    const { status, output } = await run(tasks, { flags: `-b -e ansible_ssh_executable=${program}` });

    expect(status, output).toBe(0);
    expect(await asRoot('pgrep -fa "^sleep 30[0-3]" | cut -d" " -f2-; kill "$(cat /run/daemon)"')).toBe('sleep 300\n');
  },
);
