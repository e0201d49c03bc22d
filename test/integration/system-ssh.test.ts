// What ssh2 cannot do goes through the system's ssh, unasked.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openHosts } from '../support/open-hosts.js';
import { play, project } from '../support/project.js';
import { startNamespaces } from '../support/real-hosts.js';
import { TRANSPORTS, useSshLab, whoami } from '../support/ssh-lab.js';

const { lab, folder, login, file, asRoot, startSshd } = useSshLab(startNamespaces);
const POST_QUANTUM = 'KexAlgorithms=sntrup761x25519-sha512@openssh.com';
const ANY_EXCHANGE = `${POST_QUANTUM},curve25519-sha256`;
const keygen = (...args) => execFileSync('ssh-keygen', ['-q', ...args]);
const publicKey = (path) => readFileSync(`${path}.pub`, 'utf8');

function newKey() {
  const path = join(folder, randomUUID());
  keygen('-t', 'ed25519', '-N', '', '-f', path);
  return path;
}

/** Another sshd of the host, whose key is on file. */
async function server(...options) {
  const known = `UserKnownHostsFile=${file('any_host', `* ${lab.hostKey}\n`)}`;
  const port = await startSshd(...options);
  return ({ options: more = [], ...settings } = {}) => login({ port, options: [...more, known], ...settings });
}

/** The control masters on this machine whose socket is in the folder. */
function mastersIn(temporary) {
  const commands = execFileSync('ps', ['-eww', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  return commands.filter((command) => command.startsWith('ssh -N') && command.includes(temporary));
}

describe("a user's certificate", () => {
  async function certified() {
    const [authority, key] = [newKey(), newKey()];
    keygen('-s', authority, '-I', 'test', '-n', 'deploy', `${key}.pub`);
    const trusted = `/etc/ssh/${randomUUID()}`;
    await asRoot('cat >"$1"', [trusted], { stdin: publicKey(authority) });
    return { key, settings: await server(`TrustedUserCAKeys=${trusted}`) };
  }

  test('beside its key, or named by CertificateFile', async () => {
    const { key, settings } = await certified();
    const as = (...options) => whoami(openHosts().host(settings({ privateKeyFile: key, options })));
    expect(await as()).toBe('deploy');
    renameSync(`${key}-cert.pub`, `${key}.elsewhere`);
    await expect(as()).rejects.toMatchObject({ code: 'ssh-login-refused' });
    expect(await as(`CertificateFile=${key}.elsewhere`)).toBe('deploy');
  });

  test('in the agent', async () => {
    const { key, settings } = await certified();
    const socket = join(folder, 'agent');
    const agent = spawn('ssh-agent', ['-D', '-a', socket]);
    onTestFinished(() => void agent.kill());
    await once(agent.stdout, 'data');
    execFileSync('ssh-add', ['-q', key], { env: { ...process.env, SSH_AUTH_SOCK: socket } });
    rmSync(`${key}-cert.pub`);
    const byAgent = settings({ privateKeyFile: key, options: [`IdentityAgent=${socket}`] });
    expect(await whoami(openHosts().host(byAgent))).toBe('deploy');
  });
});

test('a FIDO key is offered to the server, as only ssh can', async () => {
  const type = 'sk-ssh-ed25519@openssh.com';
  const fields = [type, randomBytes(32), 'ssh:'].map((field) => Buffer.from(field));
  const blob = Buffer.concat(fields.flatMap((field) => [Buffer.from([0, 0, 0, field.length]), field]));
  const privateKeyFile = file('fido.pub', `${type} ${blob.toString('base64')}\n`);
  const settings = (await server('LogLevel=VERBOSE'))({ privateKeyFile });
  await expect(whoami(openHosts().host(settings))).rejects.toMatchObject({ code: 'ssh-login-refused' });
  expect(await asRoot('cat "$1"', [`/run/sshd-${settings.port}.log`])).toContain('ED25519-SK');
});

test("a host's certificate is trusted through @cert-authority, and only that authority's", async () => {
  const authority = newKey();
  keygen('-s', authority, '-I', 'test', '-h', '-n', lab.hosts[0].address, file('host.pub', lab.hostKey));
  await asRoot('cat >/etc/ssh/host-cert.pub', [], { stdin: readFileSync(join(folder, 'host-cert.pub')) });
  const port = await startSshd('HostCertificate=/etc/ssh/host-cert.pub');
  const trusting = (key) => {
    const options = [`UserKnownHostsFile=${file('authorities', `@cert-authority * ${publicKey(key)}`)}`];
    return whoami(openHosts().host(login({ port, options })));
  };
  expect(await trusting(authority)).toBe('deploy');
  await expect(trusting(newKey())).rejects.toMatchObject({ code: 'host-key-unknown' });
});

test('a server with only post-quantum key exchange takes a key or a password', async () => {
  const settings = await server(POST_QUANTUM);
  const { host } = openHosts();
  expect(await whoami(host(settings({ options: [ANY_EXCHANGE] })))).toBe('deploy');
  const byPassword = settings({
    user: 'guarded',
    password: 'secret',
    options: [ANY_EXCHANGE, 'PubkeyAuthentication=no'],
  });
  expect(await whoami(host(byPassword))).toBe('guarded');
  await expect(whoami(host(settings()))).rejects.toThrow('no matching key exchange method');
});

test('a client that allows only post-quantum key exchange logs in', async () => {
  expect(await whoami(openHosts().host(login({ options: [POST_QUANTUM] })))).toBe('deploy');
});

test('a refusal by a server that offers GSSAPI is put to ssh too, without the password', async () => {
  const settings = await server(
    'GSSAPIAuthentication=yes',
    'PubkeyAuthentication=no',
    'KbdInteractiveAuthentication=no',
  );
  const wrong = settings({ user: 'guarded', password: 'wrong', options: ['GSSAPIAuthentication=yes'] });
  await expect(whoami(openHosts().host(wrong))).rejects.toMatchObject({ hint: 'Check the password.' });
  const log = () => asRoot('cat "$1"', [`/run/sshd-${wrong.port}.log`]);
  await expect.poll(async () => (await log()).match(/authenticating user guarded/g)?.length).toBe(2);
  expect((await log()).match(/Failed password/g)).toHaveLength(1);
});

test('RevokedHostKeys and KnownHostsCommand decide who is trusted', async () => {
  const as = (...options) => whoami(openHosts().host(login({ options })));
  await expect(as(`RevokedHostKeys=${file('revoked', lab.hostKey)}`)).rejects.toMatchObject({
    code: 'host-key-revoked',
  });
  expect(await as('UserKnownHostsFile=none', `KnownHostsCommand=/bin/cat ${lab.knownHostsFile}`)).toBe('deploy');
});

test('LocalForward is open while the connection is', async () => {
  const path = join(folder, 'forwarded');
  const { host, connections } = openHosts();
  await whoami(host(login({ options: [`LocalForward=${path} 127.0.0.1:22`] })));
  const socket = connect(path);
  expect(String(await once(socket, 'data'))).toMatch(/^SSH-2.0-OpenSSH/);
  await connections.close();
  await expect(once(connect(path), 'connect')).rejects.toThrow('ECONNREFUSED');
});

test("the ssh of a ProxyCommand is not given the host's password", async () => {
  const { address, sshArguments } = login({ options: ['PubkeyAuthentication=no'] });
  const proxy = `ProxyCommand=ssh ${sshArguments.join(' ')} -oNumberOfPasswordPrompts=1 -W %h:%p guarded@${address}`;
  const questions = [];
  const askSecret = async (question) => questions.push(question) && 'secret';
  const options = [proxy, `HostKeyAlias=${address}0`];
  const inner = login({ sshExecutable: '/usr/bin/ssh', address: '127.0.0.1', password: 'of the host', options });
  expect(await whoami(openHosts({ askSecret }).host(inner))).toBe('deploy');
  expect(questions).toEqual([expect.stringContaining(`guarded@${address}`)]);
});

describe('behind a ProxyCommand', () => {
  /** Logs in and out through a proxy that first starts `program`. Resolves to that program's process id. */
  async function pidLeftBy(program) {
    const { address, sshArguments } = login();
    const way = `ssh ${sshArguments.join(' ')} -i ${lab.keyFile} -W 127.0.0.1:22 root@${address}`;
    const proxy = file('proxy', `${program} </dev/null >/dev/null & echo $! >"$0.pid"; exec ${way}`);
    const { host, connections } = openHosts();
    const settings = login({ sshExecutable: '/usr/bin/ssh', options: [`ProxyCommand=sh ${proxy}`] });
    expect(await whoami(host(settings))).toBe('deploy');
    await connections.close();
    return Number(readFileSync(`${proxy}.pid`, 'utf8'));
  }

  test('a daemon does not hold up the end of the run, and lives on', async () => {
    const pid = await pidLeftBy('setsid sleep 600');
    expect(process.kill(pid)).toBe(true);
  });

  test('a program that misses the first signal, as ssh may, gets another', async () => {
    const pid = await pidLeftBy(`(trap 'trap - TERM' TERM; for _ in $(seq 60); do sleep 1 & wait; done)`);
    await expect.poll(() => existsSync(`/proc/${pid}/cwd`), { timeout: 10_000 }).toBe(false);
  });
});

test.each(TRANSPORTS)('%s reaches an IPv6 address, and dials one', async (_name, sshExecutable) => {
  const known = file('any_host', `* ${lab.hostKey}\n`);
  const config = `Host bastion\nHostName ${lab.hosts[0].address}\nHost *\nUser deploy\nIdentityAgent none
IdentityFile ${lab.keyFile}\nUserKnownHostsFile ${known}\n`;
  const sshArguments = ['-F', file('config', config), '-J', 'bastion,root@[::1]:22'];
  const host = openHosts().host(login({ sshExecutable, address: '::1', sshArguments }));
  expect((await host.identity()).env.SSH_CONNECTION).toMatch(/^::1 /);
  expect(String(await once(await host.dial('::1', 22), 'data'))).toMatch(/^SSH-2.0/);
});

describe('the control master', () => {
  function projectWith(tasks) {
    const made = project({ 'play.yml': play(tasks, 'all') });
    const temporary = join(made.folder, 't');
    mkdirSync(temporary);
    const flags = `-i ${lab.inventory} --ssh-extra-args='-F /dev/null -o CertificateFile=/dev/null'`;
    return { ...made, temporary, command: `TMPDIR=${temporary} exec tsible-playbook ${flags} play.yml` };
  }

  test('is one for a host, is replaced by reset_connection, and ends with the run', () => {
    const look = '- shell: ls "$TMPDIR" >>seen\n  delegate_to: localhost';
    const { run, read, command, temporary } = projectWith(
      ['- ping:', '- ping:\n  become: true', look, '- meta: reset_connection', '- ping:', look].join('\n'),
    );
    const { status, output } = run(command);
    expect(status, output).toBe(0);
    expect(read('seen')).toMatch(/^(tsible-\w+)\n(?!\1)tsible-\w+\n$/);
    expect([readdirSync(temporary), mastersIn(temporary)]).toEqual([[], []]);
  });

  test('ends when the controller is killed', async () => {
    const { folder: cwd, env, command, temporary } = projectWith('- ping:\n- command: sleep 60');
    const controller = spawn('/bin/sh', ['-c', command], { cwd, env, stdio: 'ignore' });
    await expect.poll(() => mastersIn(temporary), { timeout: 30_000 }).toHaveLength(1);
    controller.kill('SIGKILL');
    await expect.poll(() => [readdirSync(temporary), mastersIn(temporary)], { timeout: 30_000 }).toEqual([[], []]);
  });
});
