// Each playbook here passes under Ansible, which starts a new shell and a new sudo for every task.
import { runPlaybook } from 'tsible';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startNamespaces } from '../support/real-hosts.js';

let lab: Awaited<ReturnType<typeof startNamespaces>>;
let hostsTaken = 0;

beforeAll(async () => {
  lab = await startNamespaces(9, ['--no-python']);
});

afterAll(() => lab?.stop());

/** Runs plays on a host that no other test uses. A list of tasks stands for a play under sudo. */
async function run(...plays) {
  const { name } = lab.hosts[hostsTaken++];
  const playbook = plays.map((play) => ({
    hosts: name,
    gather_facts: false,
    ...(Array.isArray(play) ? { become: true, tasks: play } : play),
  }));
  const failures = [];
  const onEvent = ({ type, status, isIgnored, task, result }) => {
    if (type === 'task-result' && ['failed', 'unreachable'].includes(status) && !isIgnored)
      failures.push(`${status} ${task.name || task.action}: ${JSON.stringify(result).slice(0, 400)}`);
  };
  const env = { PATH: process.env.PATH, HOME: '/nonexistent', ANSIBLE_FORKS: '12' };
  await runPlaybook({ env, inventory: lab.inventory, playbook, onEvent }).result;
  return failures;
}

const asLogin = (task) => ({ ...task, become: false });
const asApp = (task) => ({ ...task, become_user: 'app' });
const inLoginShell = (task) => ({ ...task, become_flags: '-i' });

test.concurrent('a task sees the profile, PAM environment, groups and home that the last one left', async () => {
  const failures = await run([
    inLoginShell({ command: 'true' }),
    inLoginShell({ copy: { content: 'export TOOL=1\n', dest: '/etc/profile.d/tool.sh', mode: '0644' } }),
    inLoginShell({ command: 'printenv TOOL' }),

    inLoginShell({ shell: 'echo export QUIET=1 >> /etc/profile.d/tool.sh', changed_when: false }),
    inLoginShell({ command: 'printenv QUIET' }),

    inLoginShell({ shell: '{{ item }}', loop: ['echo export STEP=1 >> /etc/profile.d/tool.sh', 'printenv STEP'] }),

    { lineinfile: { path: '/etc/pam.d/sudo', line: 'session required pam_env.so readenv=1' } },
    { lineinfile: { path: '/etc/security/pam_env.conf', line: 'REGION DEFAULT=north' } },
    { command: 'printenv REGION' },

    { shell: 'echo SITE=north > /root/new && touch -d yesterday /root/new && mv /root/new /etc/environment' },
    { command: 'printenv SITE' },

    asLogin({ lineinfile: { path: '~/.bashrc', line: 'export OWN=1', insertbefore: 'BOF' } }),
    asLogin({ command: 'printenv OWN' }),

    asLogin({ stat: { path: '.' } }),
    { shell: 'mv /home/deploy /home/old && cp -a /home/old /home/deploy' },
    asLogin({ shell: 'echo here > note' }),
    asLogin({ command: 'cat /home/deploy/note' }),

    { shell: 'cp -a /home/deploy /home/saved && rm -r /home/deploy && mv /home/saved /home/deploy' },
    asLogin({ command: 'mkdir build' }),

    { shell: 'sleep 1; echo export LATE=1 >> /etc/profile.d/tool.sh', async: 20, poll: 0 },
    inLoginShell({ command: 'printenv LATE', register: 'late', until: 'late.rc == 0', retries: 100, delay: 0.1 }),
  ]);
  expect(failures).toEqual([]);
});

test.concurrent('a right to sudo that was taken away is gone for the next task', async () => {
  const failures = await run([
    { command: 'true' },
    { shell: "echo 'guarded ALL=(ALL) ALL' > /etc/sudoers.d/lab" },
    { name: 'Act as root', stat: { path: '/root' } },
  ]);
  expect(failures).toEqual([expect.stringMatching(/^failed Act as root: .*Missing sudo password/)]);
});

test.concurrent('an idle shell holds neither a user nor a mount, and may be killed', async () => {
  const look = asApp({ stat: { path: '.' } });
  const failures = await run([
    { file: { path: '/home/deploy', mode: '0700' } },
    { shell: 'mkdir /srv/data && mount -t tmpfs -o mode=755 tmpfs /srv/data' },
    { user: { name: 'app', home: '/srv/data/app' } },
    look,
    { command: 'usermod --uid 2345 app' },
    look,
    { name: 'Nothing runs as the user', shell: '! pgrep -u app' },
    look,
    { command: 'umount /srv/data' },
    { shell: 'pkill -x cat; sleep 0.1; echo alive', register: 'after', failed_when: "after.stdout != 'alive'" },
    look,
    { user: { name: 'app', state: 'absent' } },
  ]);
  expect(failures).toEqual([]);
});

test.concurrent("another login's shells and session do not keep their users from being removed", async () => {
  const failures = await run([{ user: { name: 'app' } }, asApp({ stat: { path: '/' } })], {
    vars: { ansible_user: 'root' },
    tasks: [{ user: { name: 'app', state: 'absent' } }, { user: { name: 'deploy', state: 'absent' } }],
  });
  expect(failures).toEqual([]);
});

test.concurrent("a task that kills another login's session does not make the host unreachable", async () => {
  const round = [
    { stat: { path: '/' } },
    { shell: 'pkill -KILL -u "$(stat -c %u /home/d*)"', vars: { ansible_user: 'root' } },
  ];
  expect(await run({ tasks: [...round, ...round, ...round, { ping: null }] })).toEqual([]);
});

test.concurrent('tasks that change nothing share one shell, and so do the items of a loop over one program', async () => {
  const failures = await run([
    { shell: 'echo $PPID {{ item }}', loop: ['a', 'b', 'c'], register: 'shells' },
    {
      assert: { that: "shells.results | map(attribute='stdout') | map('split') | map('first') | unique | length == 1" },
    },
    {
      copy: { content: '#!/bin/sh\necho >> /dev/shm/sudos\nexec sudo "$@"\n', dest: '/usr/bin/counted', mode: '0755' },
    },
    {
      become_exe: 'counted',
      block: [{ setup: null }, { group: { name: 'root' } }, { stat: { path: '/dev/shm/sudos' }, register: 'sudos' }],
    },
    { assert: { that: 'sudos.stat.size == 1' } },
  ]);
  expect(failures).toEqual([]);
});

test.concurrent('more async jobs than a connection has sessions all run at once', async () => {
  const awaitOthers = "sh -c 'touch /run/job{{ item }}; until [ $(ls /run/job* | wc -l) = 12 ]; do sleep 0.1; done' %s";
  const failures = await run([
    {
      lineinfile: { path: '/srv/{{ item }}', line: 'on', create: true, validate: awaitOthers },
      loop: '{{ range(12) | list }}',
      async: 60,
      poll: 0,
      register: 'jobs',
    },
    {
      async_status: { jid: '{{ item.ansible_job_id }}' },
      loop: '{{ jobs.results }}',
      register: 'job',
      until: 'job.finished',
      retries: 300,
      delay: 0.3,
    },
  ]);
  expect(failures).toEqual([]);
});

test.concurrent('the async jobs that many hosts delegate to one machine all run at once', async () => {
  const awaitOthers =
    "sh -c 'touch /run/{{ inventory_hostname }}; until [ $(ls /run/site* | wc -l) = 12 ]; do sleep 0.1; done' %s";
  const site = { name: 'site{{ item }}', groups: 'sites', machine: '{{ inventory_hostname }}' };
  const enter = { path: '/srv/{{ inventory_hostname }}', line: 'on', create: true, validate: awaitOthers };
  const failures = await run([{ add_host: site, loop: '{{ range(12) | list }}' }], {
    hosts: 'sites',
    become: true,
    tasks: [{ lineinfile: enter, delegate_to: '{{ machine }}', async: 60, poll: 1 }],
  });
  expect(failures).toEqual([]);
});

test.concurrent('a link that is lost while a job is polled makes the host unreachable', async () => {
  const failures = await run({
    become: true,
    vars: { ansible_ssh_extra_args: '-o ServerAliveInterval=1 -o ServerAliveCountMax=2', ansible_ssh_timeout: 2 },
    tasks: [{ name: 'Cut', shell: 'sleep 1; ip link set eth0 down', async: 2, poll: 1, ignore_errors: true }],
  });
  expect(failures).toEqual([expect.stringMatching(/^unreachable Cut/)]);
});
