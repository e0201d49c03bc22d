import { randomBytes, randomUUID } from 'node:crypto';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readJob, startJob, writeJob } from '../../packages/core/src/host/index.js';
import { Dict } from '../../packages/core/src/values/index.js';
import { openHosts } from '../support/open-hosts.js';
import { play, project } from '../support/project.js';
import { startRealHosts } from '../support/real-hosts.js';
import { sudo, TRANSPORTS, useSshLab, whoami } from '../support/ssh-lab.js';

const { lab, login, asRoot } = useSshLab(startRealHosts);

/** Every account that these tests add has the password `secret`. */
const addUser = (name, shell = '/bin/sh') =>
  asRoot('id "$1" || { useradd -m -s "$2" "$1"; echo "$1:secret" | chpasswd -c SHA512; }', [name, shell]);

beforeAll(async () => {
  for (const name of ['console', 'other']) await addUser(name);
  await asRoot(`printf 'Defaults:console requiretty\\nconsole ALL=(ALL) ALL\\nconsole ALL=(other) NOPASSWD: ALL\\n' >/etc/sudoers.d/console
printf 'permit guarded\\npermit nopass deploy\\n' >/etc/doas.conf
sed -i /pam_faildelay/d /etc/pam.d/*; sed -i 's/pam_unix.so/& nodelay/' /etc/pam.d/common-auth`);
});

describe('sudo', () => {
  test.each([undefined, ['-i']])('without a password, with the flags %j', async (flags) => {
    const { host } = openHosts();
    expect(await host(login(), sudo({ flags })).identity()).toMatchObject({ uid: 0, env: { HOME: '/root' } });
    const other = host(login(), sudo({ flags, user: 'guarded' }));
    expect((await other.run(['sh', '-c', 'id -un >/dev/stderr'])).stderr).toBe('guarded\n');
  });

  test('a password that sudo does not ask for is not sent', async () => {
    const root = openHosts().host(login(), sudo({ password: 'touch /run/password-ran' }));
    expect((await root.run(['test', '-e', '/run/password-ran'])).rc).toBe(1);
  });

  test('with a password, which no process shows', async () => {
    const root = openHosts().host(login({ user: 'guarded' }), sudo({ password: 'secret' }));
    const { stdout } = await root.script('cat /proc/[0-9]*/cmdline');
    expect(stdout).toContain('sudo\0');
    expect(stdout).not.toContain('secret');
    expect(await whoami(root)).toBe('root');
  });

  test.each([
    [{}, 'Missing sudo password'],
    [{ password: 'wrong' }, 'Incorrect sudo password'],
    [{ password: 'secret', user: 'nobody-here' }, 'unknown user'],
    [{ executable: 'no-sudo' }, 'no-sudo: not found'],
    [{ method: 'pbrun' }, "'pbrun' is not implemented"],
  ])('%j fails the task, and leaves the host reachable', async (become, message) => {
    const { host } = openHosts();
    const settings = login({ user: 'guarded' });
    const failure = { name: 'TsibleError', message: expect.stringContaining(message) };
    await expect(whoami(host(settings, sudo(become)))).rejects.toMatchObject(failure);
    expect(await whoami(host(settings))).toBe('guarded');
  });

  test('a shell is kept until it is discarded, and an idle one does not hold its user', async () => {
    const { host, connections } = openHosts();
    const [root, member] = [() => host(login(), sudo()), () => host(login(), sudo({ user: 'member' }))];
    await root().runOrFail(['useradd', 'member']);
    expect((await member().run(['id', '-Gn'])).stdout).toBe('member\n');
    await root().runOrFail(['usermod', '-aG', 'users', 'member']);
    connections.discardShells([login()]);
    expect((await member().run(['id', '-Gn'])).stdout).toBe('member users\n');
    expect((await member().script('echo $$')).stdout).toBe((await member().script('echo $$')).stdout);
    expect(await root().run(['userdel', 'member'])).toMatchObject({ rc: 0, stderr: '' });
  });

  test("a user who is shut out of the login's home starts in a folder that they can read", async () => {
    const { host } = openHosts();
    await host(login(), sudo()).script('useradd -m -p "*" private && chmod 700 ~private && useradd -m visitor');
    await host(login(), sudo()).script('echo "private ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/private');
    const folderOf = async (user) =>
      (await host(login({ user: 'private' }), sudo({ user })).runOrFail(['sh', '-c', 'ls >&2 && pwd'])).stdout;
    expect(await folderOf('root')).toBe('/home/private\n');
    expect(await folderOf('visitor')).toBe('/home/visitor\n');
    expect(await folderOf('nobody')).toBe('/\n');
  });

  test.each(['HUP', 'INT'])('an async command is not deaf to SIG%s', async (signal) => {
    const root = openHosts().host(login(), sudo());
    const path = `/run/jobs/${signal}`;
    await writeJob(root, path, new Dict());
    await startJob(root, path, 60, { argv: ['sh', '-c', `trap 'echo heard' ${signal}; kill -${signal} $$`] });
    await expect.poll(async () => (await readJob(root, path)).exit?.stdout, { timeout: 20_000 }).toBe('heard\n');
  });

  test('more users than sshd has sessions take turns', async () => {
    const { host } = openHosts();
    const users = 'root daemon bin sys sync games man lp mail news uucp proxy'.split(' ');
    expect(await Promise.all(users.map((user) => whoami(host(login(), sudo({ user })))))).toEqual(users);
  });
});

describe.each([
  ['sudo with requiretty', 'console', { method: 'sudo', user: 'root' }],
  ['su', 'guarded', { method: 'su', user: 'other' }],
  ['su -l', 'guarded', { method: 'su', user: 'other', flags: ['-l'] }],
  ['doas', 'guarded', { method: 'doas', user: 'root' }],
])('%s', (_name, user, become) => {
  const withPassword = (password, access = {}) => ({ become: { ...become, password }, ...access });

  test.each(TRANSPORTS)(
    'keeps one shell, whole bytes and two outputs, through %s',
    async (_transport, sshExecutable) => {
      const { host } = openHosts();
      const task = () => host(login({ user, sshExecutable }), withPassword('secret'));
      const stdin = randomBytes(1_000_000);
      const { stdoutBytes, ...rest } = await task().run(['sh', '-c', 'cat; id -un >&2; exit 3'], { stdin });
      expect([stdoutBytes.equals(stdin), rest.stderr, rest.rc]).toEqual([true, `${become.user}\n`, 3]);
      expect((await task().script('echo $$')).stdout).toBe((await task().script('echo $$')).stdout);
      expect(Object.keys((await task().identity()).env).filter((name) => /^_t_|^LANGUAGE$/.test(name))).toEqual([]);
    },
  );

  test.each([
    [undefined, `Missing ${become.method} password`],
    ['wrong', `Incorrect ${become.method} password`],
    ['secret\nid', 'holds a line break'],
  ])('with the password %j fails the task, and leaves the host reachable', async (password, message) => {
    const { host } = openHosts();
    const failure = { name: 'TsibleError', message: expect.stringContaining(message) };
    await expect(whoami(host(login({ user }), withPassword(password)))).rejects.toMatchObject(failure);
    expect(await whoami(host(login({ user })))).toBe(user);
  });

  test('an abort kills the command, and closing leaves no process behind', async () => {
    const { host, connections } = openHosts();
    const [abort, fifo] = [new AbortController(), `/run/${randomUUID()}`];
    await asRoot('mkfifo -m 666 "$1"', [fifo]);
    const task = host(login({ user }), withPassword('secret', { signal: abort.signal }));
    const running = task.run(['sh', '-c', 'echo $$ >"$0"; exec sleep 60', fifo]);
    const pid = (await asRoot('cat "$1"', [fifo])).trim();
    abort.abort(new Error('stop'));
    await expect(running).rejects.toThrow('stop');
    expect(await asRoot('cat "/proc/$1/cmdline" || :', [pid])).toBe('');
    await connections.close();
    const left = () => asRoot('for user; do find /proc -maxdepth 1 -user "$user"; done', [user, 'other']);
    await expect.poll(left, { timeout: 20_000 }).toBe('');
  });
});

test.each([
  ['sudo with requiretty', 'console', { method: 'sudo' }],
  ['su', 'root', { method: 'su' }],
  ['doas', 'deploy', { method: 'doas' }],
])('%s that needs no password is not sent one', async (_name, user, become) => {
  const task = openHosts().host(login({ user }), { become: { ...become, user: 'other', password: 'touch ~/ran' } });
  expect((await task.script('id -un; ls ~')).stdout).toBe('other\n');
});

test.each([
  ['deploy', undefined],
  ['guarded', 'secret'],
  ['console', 'secret'],
])("`sudo su -` serves %s as su's program", async (user, password) => {
  const become = { method: 'su', executable: 'sudo su -', user: 'other', password };
  const identity = await openHosts().host(login({ user }), { become }).identity();
  expect(identity).toMatchObject({ user: 'other', cwd: '/home/other' });
});

test('a host with no program to make a terminal is told so', async () => {
  const become = { method: 'doas', user: 'root', password: 'secret' };
  const task = openHosts().host(login({ user: 'guarded' }), { become });
  await asRoot('mv /usr/bin/script /usr/bin/script.away');
  onTestFinished(() => asRoot('mv /usr/bin/script.away /usr/bin/script'));
  await expect(whoami(task)).rejects.toMatchObject({ hint: expect.stringContaining("takes the program 'script'") });
});

test('su does not run a password that it sent to what only looked like a prompt', async () => {
  await addUser('chatty');
  await asRoot(`echo 'printf "Change your password: "; sleep 0.1' >~chatty/.profile`);
  const become = { method: 'su', user: 'chatty', flags: ['-l'], password: 'touch ~/ran' };
  expect(
    (
      await openHosts()
        .host(login({ user: 'root' }), { become })
        .script('ls ~')
    ).stdout,
  ).toBe('');
});

// Debian's sudo does not read /etc/environment, and its su does.
test.each([
  ['su', '/etc/environment', 'LAB_WORD=fresh', 'echo "$LAB_WORD"', 'fresh'],
  ['sudo', '/etc/security/limits.d/lab.conf', 'other soft nofile 777', 'ulimit -n', '777'],
])('under %s, the next task sees a change to %s', async (method, path, line, show, shown) => {
  const { host } = openHosts();
  const root = login({ user: 'root' });
  const look = async () => (await host(root, { become: { method, user: 'other' } }).script(show)).stdout.trim();
  expect(await look()).not.toBe(shown);
  await host(root).script('echo "$1" >>"$2"', [line, path]);
  expect(await look()).toBe(shown);
});

test('doas says whom it does not permit', async () => {
  const become = { method: 'doas', user: 'root', password: 'secret' };
  const failure = 'Cannot become root through doas: doas: Operation not permitted';
  await expect(whoami(openHosts().host(login({ user: 'other' }), { become }))).rejects.toThrow(failure);
});

test.each([
  ['tcsh', '.cshrc', 'echo welcome; sh -c "echo beware >&2"'],
  ['fish', '.config/fish/config.fish', 'echo welcome; echo beware >&2'],
  ['zsh', '.zshenv', 'printf welcome; printf beware >&2'],
])('%s, with a noisy %s, serves as the shell of a login and of a become user', async (name, profile, noise) => {
  await addUser(name, `/usr/bin/${name}`);
  const write = 'mkdir -p "$(dirname "$2")"; cat >"$2"; chown -R "$1" "/home/$1"';
  await asRoot(write, [name, `/home/${name}/${profile}`], { stdin: `${noise}\n` });
  const { host } = openHosts();
  const tasks = [
    host(login({ user: name })),
    host(login(), { become: { method: 'su', user: name, password: 'secret', flags: ['-l'] } }),
    host(login(), sudo({ user: name, flags: ['-i'] })),
  ];
  for (const task of tasks) expect(await task.run(['id', '-un'])).toMatchObject({ stdout: `${name}\n`, stderr: '' });
});

test('a playbook goes from one unprivileged user to another by each method, with no ACL tool and no temporary folder', async () => {
  const tasks = `- copy: {content: "{{ way }}", dest: "~/{{ way }}", mode: "600"}
- script: greet.sh
  register: greeting
- assert: {that: "greeting.stdout | trim == 'other'"}`;
  const { runAsync } = project({
    'greet.sh': '#!/bin/sh\nid -un\n',
    'play.yml': [
      'way: sudo, login: console, ansible_su_flags: --no-such-flag',
      'way: ansible.builtin.su, login: guarded, ansible_su_pass: secret',
      'way: community.general.doas, login: guarded, ansible_doas_pass: secret',
    ]
      .map((vars) => `${play(tasks, 'all')}  vars: {${vars}}\n  become_method: "{{ way }}"\n`)
      .join(''),
  });
  await asRoot(`rm -f /usr/bin/setfacl; for folder in /tmp /var/tmp; do chmod 755 "$folder"; done`);
  const flags = `-i ${lab.inventory} -e '{"ansible_user": "{{ login }}"}' --become --become-user other`;
  const { status, output } = await runAsync(`tsible-playbook ${flags} play.yml`);
  await asRoot('chmod 1777 /tmp /var/tmp');
  expect(status, output).toBe(0);
  expect(await asRoot('stat -c "%U %a" ~other/*')).toBe('other 600\n'.repeat(3));
});

describe.each(['dash', 'bash', 'busybox'])('with %s as sh', (name) => {
  async function open(access = {}) {
    const { host } = openHosts();
    await host(login(), sudo()).script('mkdir -p "/opt/$1" && ln -sf "/bin/$1" "/opt/$1/sh"', [name]);
    const settings = login({ shellExecutable: `/opt/${name}/sh` });
    return { task: host(settings, { ...sudo(), ...access }), other: host(settings, sudo()) };
  }

  test('bytes, codes and signals come back under sudo', async () => {
    const { task } = await open();
    const stdin = randomBytes(5_000_000);
    expect((await task.script('readlink /proc/$$/exe')).stdout).toContain(name);
    expect((await task.run(['cat'], { stdin })).stdoutBytes.equals(stdin)).toBe(true);
    expect(await task.run(['/bin/dash', '-c', 'echo last >&2; kill -9 $$'])).toMatchObject({
      rc: -9,
      stderr: 'last\n',
    });
    expect(await task.run(['absent'])).toMatchObject({ rc: 2, notStarted: 'program' });
  });

  test("an abort kills root's command", async () => {
    const abort = new AbortController();
    const { task, other } = await open({ signal: abort.signal });
    await other.runOrFail(['mkfifo', `/run/${name}.fifo`]);
    const running = task.run(['/bin/dash', '-c', `echo $$ >/run/${name}.fifo; exec sleep 60`]);
    const pid = (await other.run(['cat', `/run/${name}.fifo`])).stdout.trim();
    abort.abort(new Error('stop'));
    await expect(running).rejects.toThrow('stop');
    expect((await other.run(['cat', `/proc/${pid}/cmdline`])).stdout).toBe('');
  });
});
