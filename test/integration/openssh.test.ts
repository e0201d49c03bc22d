import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readJob, startJob, writeJob } from '../../packages/core/src/host/index.js';
import { makeKey } from '../support/embedded-host.js';
import { openHosts, sshSettings } from '../support/open-hosts.js';
import { startRealHosts } from '../support/real-hosts.js';

const folder = mkdtempSync(join(tmpdir(), 'tsible-openssh-'));
let lab: Awaited<ReturnType<typeof startRealHosts>>;

beforeAll(async () => {
  lab = await startRealHosts(1);
});

afterAll(async () => {
  await lab?.stop();
  rmSync(folder, { recursive: true });
});

/** Settings for the lab's host, free of this machine's ssh configuration. Of two equal options the first counts. */
function login({ options = [], config = '/dev/null', ...settings } = {}) {
  const [{ address, port }] = lab.hosts;
  const all = [...options, `UserKnownHostsFile=${lab.knownHostsFile}`, 'IdentityAgent=none'];
  const sshArguments = ['-F', config, ...all.flatMap((option) => ['-o', option])];
  return sshSettings({ address, port, user: 'deploy', privateKeyFile: lab.keyFile, sshArguments, ...settings });
}

const sudo = (become = {}) => ({ become: { method: 'sudo', user: 'root', ...become } });
const whoami = async (host) => (await host.runOrFail(['id', '-un'])).stdout.trim();

function file(name, content) {
  writeFileSync(join(folder, name), content, { mode: 0o600 });
  return join(folder, name);
}

/** An ssh_config in which the lab's host is `bastion`, and `inner` is a port that only that host can reach. */
function bastionConfig(innerOptions) {
  const [{ address, port }] = lab.hosts;
  const known = file('any_host', `* ${lab.hostKey}\n`);
  const bastion = `Host bastion\nHostName ${address}\nPort ${port}\nUser deploy`;
  const text = `${bastion}\nHost inner\nHostName 127.0.0.1\n${innerOptions}\nHost *\nIdentityFile ${lab.keyFile}\nUserKnownHostsFile ${known}\n`;
  return { address: 'inner', port: undefined, sshArguments: ['-F', file('config', text)] };
}

describe('host keys', () => {
  test('an unknown key is refused; once accepted, ssh itself trusts the entry', async () => {
    const { host } = openHosts();
    const options = [`UserKnownHostsFile=${join(folder, 'new/known_hosts')}`, 'HashKnownHosts=yes'];
    await expect(whoami(host(login({ options })))).rejects.toMatchObject({ code: 'host-key-unknown' });
    expect(await whoami(host(login({ options: [...options, 'StrictHostKeyChecking=accept-new'] })))).toBe('deploy');
    const { address, port, sshArguments } = login({ options: [...options, 'StrictHostKeyChecking=yes'] });
    const args = [...sshArguments, '-i', lab.keyFile, '-p', String(port), `deploy@${address}`, 'echo trusted'];
    expect(execFileSync('ssh', args, { encoding: 'utf8' })).toBe('trusted\n');
  });

  test('a changed key is refused, unless checking is off', async () => {
    const { host } = openHosts();
    const options = [`UserKnownHostsFile="${file('changed hosts', `* ${makeKey().public}\n`)}"`];
    await expect(whoami(host(login({ options })))).rejects.toMatchObject({ code: 'host-key-changed' });
    expect(await whoami(host(login({ options, hostKeyChecking: false })))).toBe('deploy');
  });
});

describe('logging in', () => {
  test('with an encrypted key', async () => {
    const privateKeyFile = join(folder, 'locked');
    copyFileSync(lab.keyFile, privateKeyFile);
    execFileSync('ssh-keygen', ['-q', '-p', '-a', '1', '-N', 'open sesame', '-f', privateKeyFile]);
    const silent = openHosts().host(login({ privateKeyFile }));
    await expect(whoami(silent)).rejects.toMatchObject({ hint: expect.stringContaining('passphrase') });
    expect(await whoami(openHosts({ askSecret: async () => 'open sesame' }).host(login({ privateKeyFile })))).toBe(
      'deploy',
    );
  });

  test.each(['rsa', 'ecdsa'])('with an %s key', async (type) => {
    const { host } = openHosts();
    const privateKeyFile = join(folder, type);
    execFileSync('ssh-keygen', ['-q', '-t', type, '-N', '', '-f', privateKeyFile]);
    const stdin = `\n${readFileSync(`${privateKeyFile}.pub`)}`;
    await host(login(), sudo()).runOrFail(['tee', '-a', '/etc/ssh/lab_authorized_keys'], { stdin });
    expect(await whoami(host(login({ privateKeyFile })))).toBe('deploy');
  });

  test('through the agent, which can be limited and forwarded', async () => {
    const socket = join(folder, 'agent');
    const agent = spawn('ssh-agent', ['-D', '-a', socket]);
    onTestFinished(() => void agent.kill());
    await once(agent.stdout, 'data');
    execFileSync('ssh-add', ['-q', lab.keyFile], { env: { ...process.env, SSH_AUTH_SOCK: socket } });
    const { host } = openHosts();
    const byAgent = (privateKeyFile, ...more) =>
      host(login({ privateKeyFile, options: [`IdentityAgent=${socket}`, ...more] }));
    const other = file('other', makeKey().private);
    expect(await whoami(byAgent(other))).toBe('deploy');
    await expect(whoami(byAgent(other, 'IdentitiesOnly=yes'))).rejects.toThrow('Permission denied');
    const publicHalf = file('half.pub', execFileSync('ssh-keygen', ['-y', '-f', lab.keyFile]));
    const forwarding = byAgent(publicHalf, 'IdentitiesOnly=yes', 'ForwardAgent=yes');
    const lists = await Promise.all([1, 2].map(() => forwarding.runOrFail(['ssh-add', '-l'])));
    expect(lists.map(({ stdout }) => stdout.includes('ED25519'))).toEqual([true, true]);
  });

  test('with a password', async () => {
    const { host } = openHosts();
    const as = (password) => host(login({ user: 'guarded', password, options: ['PubkeyAuthentication=no'] }));
    expect(await whoami(as('secret'))).toBe('guarded');
    await expect(whoami(as('wrong'))).rejects.toMatchObject({ name: 'UnreachableError', code: 'ssh-login-refused' });
  });

  test('by keyboard-interactive through PAM, behind a ProxyJump', async () => {
    const { host } = openHosts();
    const options = [
      'UsePAM=yes',
      'AuthenticationMethods=keyboard-interactive',
      'HostKey=/etc/ssh/lab_host_key',
      'Port=2222',
    ];
    await host(login(), sudo()).runOrFail([
      '/usr/sbin/sshd',
      '-f',
      '/dev/null',
      ...options.map((option) => `-o${option}`),
    ]);
    const inner = login({ user: 'guarded', password: 'secret', ...bastionConfig('Port 2222\nProxyJump bastion') });
    await expect.poll(() => whoami(host(inner)), { timeout: 20_000 }).toBe('guarded');
  });

  test('through a ProxyCommand', async () => {
    const settings = bastionConfig(`ProxyCommand ssh -F ${join(folder, 'config')} -W %h:%p bastion`);
    const { env } = await openHosts().host(login(settings)).identity();
    expect(env.SSH_CONNECTION).toMatch(/^127\.0\.0\.1 /);
  });

  test('forty times at once, within MaxStartups', async () => {
    const { host } = openHosts();
    const logins = Array.from({ length: 40 }, (_, index) => whoami(host(login({ timeoutSeconds: 60 + index }))));
    expect(await Promise.all(logins)).toEqual(Array(40).fill('deploy'));
  });

  test.each([
    [['CertificateFile=/dev/null'], 'CertificateFile is not implemented'],
    [['NoSuchOption=1'], 'nosuchoption'],
    [['KexAlgorithms=sntrup761x25519-sha512@openssh.com'], 'key exchange'],
  ])('with %j fails, and says why', async (options, reason) => {
    await expect(whoami(openHosts().host(login({ options })))).rejects.toThrow(reason);
  });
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

describe('faults', () => {
  test('a closed port is unreachable', async () => {
    const { host } = openHosts();
    const closed = login({ ...bastionConfig('Port 9\nProxyJump bastion') });
    await expect(whoami(host(closed))).rejects.toMatchObject({
      name: 'UnreachableError',
      message: expect.stringMatching(/refused/),
    });
  });

  test('an account that may not log in is unreachable, with what it printed', async () => {
    const { host } = openHosts();
    await host(login(), sudo()).runOrFail(['useradd', '-m', '-p', '*', '-s', '/usr/sbin/nologin', 'barred']);
    await expect(whoami(host(login({ user: 'barred' })))).rejects.toThrow('not available');
  });

  test('a command whose link is lost runs once, and the next task logs in again', async () => {
    const { host } = openHosts();
    const cut = host(login()).script('echo ran >>runs; kill -9 $PPID; sleep 1');
    await expect(cut).rejects.toMatchObject({ name: 'UnreachableError', code: 'connection-lost' });
    expect((await host(login()).run(['cat', 'runs'])).stdout).toBe('ran\n');
  });

  test('daemons that keep their pipes do not use up the sessions', async () => {
    const { host } = openHosts();
    const start = () => host(login(), sudo()).run(['sh', '-c', 'sleep 60 & echo started']);
    const results = await Promise.all(Array.from({ length: 14 }, start));
    expect(results.map(({ stdout }) => stdout)).toEqual(Array(14).fill('started\n'));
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
