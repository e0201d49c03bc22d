// What both SSH transports promise, against OpenSSH's server.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readJob, startJob, writeJob } from '../../packages/core/src/host/index.js';
import { Dict } from '../../packages/core/src/values/index.js';
import { makeKey } from '../support/embedded-host.js';
import { openHosts } from '../support/open-hosts.js';
import { play, project } from '../support/project.js';
import { startRealHosts } from '../support/real-hosts.js';
import { sudo, TRANSPORTS, useSshLab, whoami } from '../support/ssh-lab.js';

const { lab, folder, file, asRoot, startSshd, behindBastion, ...rig } = useSshLab(startRealHosts);
const newPath = () => join(folder, randomUUID());
const logOf = (port) => asRoot('cat "$1"', [`/run/sshd-${port}.log`]);

describe.each(TRANSPORTS)('through %s', (_name, sshExecutable) => {
  const login = (settings) => rig.login({ sshExecutable, ...settings });
  /** Another sshd of the host. A container publishes only port 22, so the way there is a jump. */
  const inner = (port, settings, options = '') =>
    login({ ...behindBastion(`Port ${port}\nProxyJump bastion\n${options}`), ...settings });

  describe('host keys', () => {
    test('an unknown key is refused; once accepted, ssh itself trusts the entry', async () => {
      const { host } = openHosts();
      const options = [`UserKnownHostsFile=${newPath()}`, 'HashKnownHosts=yes'];
      await expect(whoami(host(login({ options })))).rejects.toMatchObject({ code: 'host-key-unknown' });
      expect(await whoami(host(login({ options: [...options, 'StrictHostKeyChecking=accept-new'] })))).toBe('deploy');
      const { address, port, sshArguments } = login({ options: [...options, 'StrictHostKeyChecking=yes'] });
      const args = [...sshArguments, '-i', lab.keyFile, '-p', String(port), `deploy@${address}`, 'echo trusted'];
      expect(execFileSync('ssh', args, { encoding: 'utf8' })).toBe('trusted\n');
    });

    test('the operator is shown the fingerprint of an unknown key, and decides', async () => {
      const settings = login({ options: [`UserKnownHostsFile=${newPath()}`] });
      const listed = execFileSync('ssh-keygen', ['-lf', '-'], { input: lab.hostKey, encoding: 'utf8' });
      const declining = openHosts({ confirmHostKey: async () => false });
      await expect(whoami(declining.host(settings))).rejects.toMatchObject({ code: 'host-key-declined' });
      const checking = openHosts({ confirmHostKey: async ({ fingerprint }) => fingerprint === listed.split(' ')[1] });
      expect(await whoami(checking.host(settings))).toBe('deploy');
    });

    test('a changed key is refused; with checking off it is admitted, but gets no password', async () => {
      const { host, warnings } = openHosts();
      const options = [`UserKnownHostsFile="${file('changed hosts', `* ${makeKey().public}\n`)}"`];
      await expect(whoami(host(login({ options })))).rejects.toMatchObject({ code: 'host-key-changed' });
      expect(await whoami(host(login({ options, hostKeyChecking: false })))).toBe('deploy');
      expect(warnings).toEqual([expect.stringContaining('Checking is off')]);
      const byPassword = { options: [...options, 'PubkeyAuthentication=no'], user: 'guarded', password: 'secret' };
      await expect(whoami(host(login({ ...byPassword, hostKeyChecking: false })))).rejects.toThrow('Permission denied');
    });
  });

  describe('known_hosts', () => {
    test('of several host keys, the one on file is asked for', async () => {
      const key = `/etc/ssh/${randomUUID()}`;
      const ecdsa = await asRoot('ssh-keygen -q -t ecdsa -N "" -f "$1"; cat "$1.pub"', [key]);
      const port = await startSshd(`HostKey=${key}`);
      const known = file('ecdsa_host', `[127.0.0.1]:${port} ${ecdsa}`);
      expect(await whoami(openHosts().host(inner(port, {}, `UserKnownHostsFile ${known}`)))).toBe('deploy');
    });

    test('a pattern trusts a key, unless it leaves the host out or the key is revoked', async () => {
      const withLines = (...hosts) => {
        const known = file(randomUUID(), hosts.map((pattern) => `${pattern} ${lab.hostKey}\n`).join(''));
        const options = [`UserKnownHostsFile=${known}`, 'HostKeyAlias=web1'];
        return whoami(openHosts().host(login({ options }))).catch(({ code }) => code);
      };
      const verdicts = await Promise.all([withLines('db,web?'), withLines('*,!web1'), withLines('*', '@revoked *')]);
      expect(verdicts).toEqual(['deploy', 'host-key-unknown', 'host-key-revoked']);
    });
  });

  describe('logging in', () => {
    test('with an encrypted key, whose passphrase is asked for until it is right, and then kept', async () => {
      const privateKeyFile = newPath();
      copyFileSync(lab.keyFile, privateKeyFile);
      execFileSync('ssh-keygen', ['-q', '-p', '-a', '1', '-N', 'open sesame', '-f', privateKeyFile]);
      const silent = openHosts().host(login({ privateKeyFile }));
      await expect(whoami(silent)).rejects.toMatchObject({ hint: expect.stringContaining('passphrase') });
      const answers = ['wrong', 'open sesame', 'unasked'];
      const { host } = openHosts({ askSecret: async () => answers.shift() });
      const users = ['deploy', 'guarded', 'root'];
      expect(await Promise.all(users.map((user) => whoami(host(login({ privateKeyFile, user })))))).toEqual(users);
      expect(answers).toEqual(['unasked']);
    });

    test.each([
      ['rsa', 'RFC4716', ''],
      ['ecdsa', 'PKCS8', ''],
      ['ecdsa', 'PEM', 'open sesame'],
    ])('with an %s key in the format %s and the passphrase %j', async (type, format, passphrase) => {
      const privateKeyFile = newPath();
      const bits = type === 'rsa' ? '2048' : '256';
      execFileSync('ssh-keygen', ['-q', '-t', type, '-b', bits, '-m', format, '-N', passphrase, '-f', privateKeyFile]);
      await asRoot('cat >>/etc/ssh/lab_authorized_keys', [], { stdin: `\n${readFileSync(`${privateKeyFile}.pub`)}` });
      const { host } = openHosts({ askSecret: async () => passphrase });
      expect(await whoami(host(login({ privateKeyFile })))).toBe('deploy');
    });

    test('through the agent, which can be limited and forwarded', async () => {
      const socket = newPath();
      const agent = spawn('ssh-agent', ['-D', '-a', socket]);
      onTestFinished(() => void agent.kill());
      await once(agent.stdout, 'data');
      execFileSync('ssh-add', ['-q', lab.keyFile], { env: { ...process.env, SSH_AUTH_SOCK: socket } });
      const { host } = openHosts();
      const byAgent = (privateKeyFile, ...more) =>
        host(login({ privateKeyFile, options: [`IdentityAgent=${socket}`, ...more] }));
      const other = file('other', makeKey().private);
      expect((await byAgent(other).identity()).env).not.toHaveProperty('SSH_AUTH_SOCK');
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

    test('by keyboard-interactive through PAM, and a wrong password is sent once', async () => {
      const { host } = openHosts();
      const port = await startSshd('UsePAM=yes', 'PubkeyAuthentication=no');
      const as = (password) => whoami(host(inner(port, { user: 'guarded', password })));
      expect(await as('secret')).toBe('guarded');
      await expect(as('wrong')).rejects.toMatchObject({ code: 'ssh-login-refused' });
      const log = await logOf(port);
      expect(log).toContain('Accepted keyboard-interactive/pam');
      expect(log.match(/Authentication failure|Failed password/g)).toHaveLength(1);
    });

    test('through a ProxyCommand', async () => {
      const settings = behindBastion(`ProxyCommand ssh -F ${join(folder, 'config')} -W %h:%p bastion`);
      const { env } = await openHosts().host(login(settings)).identity();
      expect(env.SSH_CONNECTION).toMatch(/^127\.0\.0\.1 /);
    });

    test('twenty times at once behind one login to a bastion, within MaxStartups', async () => {
      const { host } = openHosts();
      const [bastion, port] = [await startSshd(), await startSshd('MaxStartups=10')];
      const way = behindBastion(
        `Port ${port}\nHost second\nPort ${bastion}\nUser deploy\nHostName 127.0.0.1\nHost inner`,
      );
      const sshArguments = [...way.sshArguments, '-J', 'bastion,second'];
      const each = (_, index) => whoami(host(login({ ...way, sshArguments, password: `unused ${index}` })));
      expect(await Promise.all(Array.from({ length: 20 }, each))).toEqual(Array(20).fill('deploy'));
      expect((await logOf(bastion)).match(/Accepted/g)).toHaveLength(1);
      expect(await logOf(port)).not.toContain('MaxStartups');
    });

    test('with an option that ssh does not know fails, and says why', async () => {
      await expect(whoami(openHosts().host(login({ options: ['NoSuchOption=1'] })))).rejects.toThrow('nosuchoption');
    });
  });

  describe('the link', () => {
    test('large input and both outputs survive new keys in mid-transfer, with compression', async () => {
      const port = await startSshd('RekeyLimit=1M');
      const stdin = randomBytes(3_000_000);
      const task = openHosts().host(inner(port, {}, 'Compression yes'));
      const { stdoutBytes, stderr } = await task.run(['sh', '-c', 'yes | head -c 3000000 >&2; cat'], { stdin });
      expect([stdoutBytes.equals(stdin), stderr.length]).toEqual([true, 3_000_000]);
    });

    test('an async job outlives its connection', async () => {
      const { host, connections } = openHosts();
      const [settings, job] = [login(), `/tmp/${randomUUID()}/job`];
      await writeJob(host(settings), job, new Dict());
      const outlive = 'while [ -e "/proc/$0" ]; do sleep 0.02; done; echo outlived';
      const sshd = (await host(settings).script('echo $PPID')).stdout.trim();
      await startJob(host(settings), job, 60, { argv: ['sh', '-c', outlive, sshd] });
      await connections.reset(settings);
      const output = async () => (await readJob(host(settings), job)).exit?.stdout;
      await expect.poll(output, { timeout: 20_000 }).toBe('outlived\n');
    });

    test('many tasks share the sessions that the server allows', async () => {
      const { host } = openHosts();
      const port = await startSshd('MaxSessions=3');
      const settings = inner(port);
      const names = await Promise.all(Array.from({ length: 12 }, () => whoami(host(settings))));
      expect(names).toEqual(Array(12).fill('deploy'));
      expect((await logOf(port)).match(/Accepted/g)).toHaveLength(1);
    });

    test("dial reaches the host's network, and tells a closed port from a ban", async () => {
      const { host } = openHosts();
      const socket = await host(login()).dial('127.0.0.1', 22);
      expect(String(await once(socket, 'data'))).toMatch(/^SSH-2.0-OpenSSH/);
      socket.resume().write('not ssh\n');
      await once(socket, 'end');
      const closed = { code: 'dial-failed', message: expect.stringContaining('Connection refused') };
      await expect(host(login()).dial('127.0.0.1', 9)).rejects.toMatchObject(closed);
      const banned = host(inner(await startSshd('AllowTcpForwarding=no')));
      await expect(banned.dial('127.0.0.1', 22)).rejects.toMatchObject({ code: 'forwarding-prohibited' });
    });

    test('a reset logs in again, which brings a new group, and ends the old login', async () => {
      const { host, connections } = openHosts();
      const user = `u${randomUUID().slice(0, 8)}`;
      await asRoot('useradd -m -p "*" "$1"', [user]);
      const settings = login({ user });
      const first = (await host(settings).script('echo $PPID')).stdout.trim();
      await asRoot('usermod -aG users "$1"', [user]);
      expect((await host(settings).run(['id', '-Gn'])).stdout).toBe(`${user}\n`);
      await connections.reset(settings);
      expect((await host(settings).run(['id', '-Gn'])).stdout).toBe(`${user} users\n`);
      await expect.poll(async () => (await host(settings).run(['test', '-e', `/proc/${first}`])).rc).toBe(1);
    });
  });

  describe('faults', () => {
    test('a closed port is unreachable', async () => {
      const failure = { name: 'UnreachableError', message: expect.stringMatching(/refused/) };
      await expect(whoami(openHosts().host(inner(9)))).rejects.toMatchObject(failure);
    });

    test('an account that may not log in is unreachable, with what it printed', async () => {
      await asRoot('id barred || useradd -m -p "*" -s /usr/sbin/nologin barred');
      await expect(whoami(openHosts().host(login({ user: 'barred' })))).rejects.toThrow('not available');
    });

    test.each([
      ['link', '$PPID', { name: 'UnreachableError', code: 'connection-lost' }],
      ['shell', '$$', { code: 'shell-ended' }],
    ])('a command whose %s is lost runs once, and the next task goes on', async (_what, victim, failure) => {
      const { host } = openHosts();
      const runs = randomUUID();
      const cut = host(login()).script(`echo ran >>"$1"; kill -9 ${victim}`, [runs]);
      await expect(cut).rejects.toMatchObject(failure);
      expect((await host(login()).run(['cat', runs])).stdout).toBe('ran\n');
    });

    test('a link that is lost between tasks is made again', async () => {
      const { host } = openHosts();
      const sshd = async () => (await host(login()).script('echo $PPID')).stdout.trim();
      const first = await sshd();
      const socket = await host(login()).dial('127.0.0.1', 22);
      const noticed = new Promise((resolve) => socket.resume().on('close', resolve));
      await asRoot('kill -9 "$1"', [first]);
      await noticed;
      expect(await sshd()).not.toBe(first);
    });

    test('a silent host is found by keepalive, and stalls no other', async () => {
      const { host } = openHosts();
      const impatient = login({ options: ['ServerAliveInterval=1', 'ServerAliveCountMax=1'] });
      const sshd = (await host(impatient).script('echo $PPID')).stdout.trim();
      await asRoot('kill -STOP "$1"', [sshd]);
      const silent = whoami(host(impatient)).catch((error) => error);
      expect(await whoami(host(login({ user: 'guarded' })))).toBe('guarded');
      expect(await silent).toMatchObject({ code: 'connection-lost', message: expect.stringMatching(/timeout/i) });
    });

    test("an abort kills root's command and its descendants", async () => {
      const { host } = openHosts();
      const [abort, fifo] = [new AbortController(), `/run/${randomUUID()}`];
      await asRoot('mkfifo "$1"', [fifo]);
      const task = host(login(), { ...sudo(), signal: abort.signal });
      const running = task.run(['sh', '-c', 'sleep 60 & echo $! >"$0"; wait', fifo]);
      const pid = (await asRoot('cat "$1"', [fifo])).trim();
      abort.abort(new Error('stop'));
      await expect(running).rejects.toThrow('stop');
      expect(await asRoot('cat "/proc/$1/cmdline" || :', [pid])).toBe('');
    });

    test('daemons that keep their pipes do not use up the sessions', async () => {
      const { host } = openHosts();
      const start = () => host(login(), sudo()).run(['sh', '-c', 'sleep 60 & echo started']);
      const results = await Promise.all(Array.from({ length: 12 }, start));
      expect(results.map(({ stdout }) => stdout)).toEqual(Array(12).fill('started\n'));
    });
  });
});

describe('ssh2', () => {
  test('takes a fixed group before group exchange, whatever the order in the settings', async () => {
    const exchanges = 'diffie-hellman-group-exchange-sha256,diffie-hellman-group14-sha256';
    const port = await startSshd(`KexAlgorithms=${exchanges}`, 'LogLevel=DEBUG');
    const settings = behindBastion(`Port ${port}\nProxyJump bastion\nKexAlgorithms ${exchanges}`);
    expect(await whoami(openHosts().host(rig.login(settings)))).toBe('deploy');
    expect(await logOf(port)).toContain('kex: algorithm: diffie-hellman-group14-sha256');
  });

  // With Nagle's algorithm on, each pair takes 40 ms or more. A busy machine does not slow them all.
  test('sends a request while the one before is unanswered, with no wait for an acknowledgement', async () => {
    const [task, fifo] = [openHosts().host(rig.login()), `/tmp/${randomUUID()}`];
    await task.runOrFail(['mkfifo', fifo]);
    const times = [];
    for (let count = 0; count < 30; count++) {
      const start = performance.now();
      await Promise.all([task.script('read _ <"$1"', [fifo]), task.script('echo >"$1"', [fifo])]);
      times.push(performance.now() - start);
    }
    expect(Math.min(...times.slice(15))).toBeLessThan(40);
  });

  test('logs in and carries bytes without its native addon', async () => {
    const { runAsync } = project({
      'no-addon.cjs': "process.dlopen = () => { throw new Error('no compiler'); };",
      'play.yml': play('- command: {cmd: wc -c, stdin: "{{ \'x\' * 99999 }}"}', 'all'),
    });
    const through = (cipher) => `--ssh-extra-args='-F /dev/null -c ${cipher}@openssh.com'`;
    const run = (cipher) =>
      runAsync(`NODE_OPTIONS='-r ./no-addon.cjs' tsible-playbook -v -i ${lab.inventory} ${through(cipher)} play.yml`);
    for (const { output } of await Promise.all(['aes128-gcm', 'chacha20-poly1305'].map(run)))
      expect(output).toContain('"stdout": "100000"');
  });
});
