import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { readJob, startJob, writeJob } from '../../packages/core/src/host/index.js';
import { openHosts } from '../support/open-hosts.js';
import { startRealHosts } from '../support/real-hosts.js';
import { sudo, useSshLab, whoami } from '../support/ssh-lab.js';

const { login } = useSshLab(startRealHosts);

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

  test('the next task sees a new group, and an untouched shell is kept', async () => {
    const { host } = openHosts();
    const [root, member] = [() => host(login(), sudo()), () => host(login(), sudo({ user: 'member' }))];
    await root().runOrFail(['useradd', 'member']);
    expect((await member().run(['id', '-Gn'])).stdout).toBe('member\n');
    await root().runOrFail(['usermod', '-aG', 'users', 'member']);
    expect((await member().run(['id', '-Gn'])).stdout).toBe('member users\n');
    expect((await member().script('echo $$')).stdout).toBe((await member().script('echo $$')).stdout);
    const remover = root();
    await remover.closeShellsOf('member');
    expect(await remover.run(['userdel', 'member'])).toMatchObject({ rc: 0, stderr: '' });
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
    await writeJob(root, path, '{}');
    await startJob(root, path, 60, { argv: ['sh', '-c', `trap 'echo heard' ${signal}; kill -${signal} $$`] });
    await expect.poll(async () => (await readJob(root, path)).exit?.stdout, { timeout: 20_000 }).toBe('heard\n');
  });

  test('more users than sshd has sessions take turns', async () => {
    const { host } = openHosts();
    const users = 'root daemon bin sys sync games man lp mail news uucp proxy'.split(' ');
    expect(await Promise.all(users.map((user) => whoami(host(login(), sudo({ user })))))).toEqual(users);
  });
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
