import { runPlaybook } from 'tsible';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startNamespaces } from '../support/real-hosts.js';

const lab = {};
beforeAll(async () => Object.assign(lab, await startNamespaces(1)));
afterAll(() => lab.stop?.());

/** The fault of the last task, after the shell text has prepared the host as root. */
async function faultAfter(setup, task) {
  const plays = [
    { hosts: 'all', gather_facts: false, become: true, tasks: [{ shell: setup }] },
    { hosts: 'all', gather_facts: false, become: true, tasks: [task] },
  ];
  const { hosts } = await runPlaybook({ playbook: plays, inventory: lab.inventory }).result;
  const [prepared, failed] = Object.values(hosts)[0].tasks;
  expect(prepared.fault).toBeUndefined();
  return failed.fault;
}

const newUser = (name) => `useradd -m ${name} -p '*'; cp -r ~deploy/.ssh ~${name}; chown -R ${name} ~${name}`;

test('a full disk is named, with what is free', async () => {
  const fault = await faultAfter('mkdir /small; mount -t tmpfs -o size=64k none /small', {
    copy: { content: '{{ "x" * 200000 }}', dest: '/small/file' },
  });

  expect(fault).toMatchObject({ cause: 'full-disk', hint: 'The file system at /small has 64 kB free, of 64 kB.' });
});

test('so is one that has no inodes left', async () => {
  const fault = await faultAfter('mkdir /few; mount -t tmpfs -o nr_inodes=2 none /few; touch /few/a', {
    shell: 'touch /few/b',
  });

  expect(fault.hint).toBe('The file system at /few has used all of its 2 inodes.');
});

test('the holder of the package lock is named', async () => {
  const hold = `import fcntl, os, time
f = open('/var/lib/dpkg/lock-frontend', 'w')
if os.fork() == 0: fcntl.lockf(f, fcntl.LOCK_EX); open('/run/held', 'w'); time.sleep(60)`;

  const fault = await faultAfter(`python3 -c "${hold}" >/dev/null 2>&1; until [ -e /run/held ]; do sleep 0.05; done`, {
    command: 'apt-get -y remove zip',
  });

  expect(fault).toMatchObject({
    cause: 'package-lock',
    hint: expect.stringMatching(/^Process \d+ \(python3\) holds \/var\/lib\/dpkg\/lock-frontend\./),
  });
});

test('a name that does not resolve comes with the nameserver that was asked', async () => {
  const fault = await faultAfter('rm /etc/resolv.conf; echo nameserver 127.0.0.9 > /etc/resolv.conf', {
    get_url: { url: 'http://repo.corp.test/x', dest: '/tmp/x' },
  });

  expect(fault).toMatchObject({
    cause: 'unresolved-name',
    hint: expect.stringMatching(/^repo.corp.test does not resolve on this host. It asked the nameserver 127.0.0.9,/),
  });
});

test('a user whom sudo lets run only some commands is told which', async () => {
  const setup = `${newUser('narrow')}; echo 'narrow ALL=(root) NOPASSWD: /usr/bin/uptime' > /etc/sudoers.d/narrow`;

  const fault = await faultAfter(setup, { ping: null, vars: { ansible_user: 'narrow' } });

  expect(fault).toMatchObject({
    cause: 'sudo-right',
    hint: expect.stringContaining('run only: (root) NOPASSWD: /usr/bin/uptime.'),
  });
});

test('a user with no rule in sudoers is told so', async () => {
  const setup = `${newUser('outsider')}; echo outsider:secret | chpasswd`;

  const fault = await faultAfter(setup, {
    ping: null,
    vars: { ansible_user: 'outsider', ansible_become_password: 'secret' },
  });

  expect(fault.hint).toMatch(/^outsider, of the groups outsider, has no rule in sudoers/);
});

test('a task that lacks become is told who ran it', async () => {
  expect((await faultAfter('true', { copy: { content: 'x', dest: '/etc/x' }, become: false })).hint).toBe(
    'The task ran as deploy, without become.',
  );
});
