// Logins that OpenSSH's client makes to an awkwardly configured sshd, and that tsible must make too.

import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openHosts } from '../support/open-hosts.js';
import { project } from '../support/project.js';
import { startRealHosts } from '../support/real-hosts.js';
import { TRANSPORTS, useSshLab, whoami } from '../support/ssh-lab.js';

const { lab, folder, asRoot, startSshd, behindBastion, login } = useSshLab(startRealHosts);
const path = (name) => join(folder, name);
const PASSWORD = { password: 'secret' };
let agent: ChildProcess | undefined;

/** The agent holds `agent-rsa` and `second`. The server takes every key but `stranger`. */
beforeAll(async () => {
  const keys = {
    first: 'ed25519',
    second: 'ecdsa',
    stranger: 'ed25519',
    rsa: 'rsa',
    'agent-rsa': 'rsa',
    locked: 'ed25519',
  };
  for (const [name, type] of Object.entries(keys)) {
    const options = [
      ...(type === 'rsa' ? ['-b', '2048'] : []),
      '-a',
      '1',
      '-N',
      name === 'locked' ? 'open sesame' : '',
    ];
    execFileSync('ssh-keygen', ['-q', '-t', type, ...options, '-f', path(name)]);
  }
  const accepted = Object.keys(keys).flatMap((name) => (name === 'stranger' ? [] : readFileSync(path(`${name}.pub`))));
  await asRoot('cat >/etc/ssh/own_keys; chmod 644 /etc/ssh/own_keys', [], { stdin: accepted.join('') });
  agent = spawn('ssh-agent', ['-D', '-a', path('agent')]);
  await once(agent.stdout, 'data');
  execFileSync('ssh-add', ['-q', path('agent-rsa'), path('second')], { env: { SSH_AUTH_SOCK: path('agent') } });
});
afterAll(() => void agent?.kill());

async function hostWith(serverOptions, { key = 'stranger', client = [], env = process.env, ...settings }) {
  const port = await startSshd('AuthorizedKeysFile=/etc/ssh/own_keys', ...serverOptions);
  const way = behindBastion([`Port ${port}`, 'ProxyJump bastion', ...client].join('\n'));
  const hosts = openHosts({ env });
  return { ...hosts, host: hosts.host(login({ ...way, user: 'guarded', privateKeyFile: path(key), ...settings })) };
}

const steps = (methods) => ['UsePAM=yes', `AuthenticationMethods=${methods}`];
const AGENT = [`IdentityAgent ${path('agent')}`];

test.each([
  ['a password, then a key', steps('password,publickey'), { key: 'first', ...PASSWORD }],
  ['a key, then a password', steps('publickey,password'), { key: 'first', ...PASSWORD }],
  ['a question, then a key', steps('keyboard-interactive,publickey'), { key: 'first', ...PASSWORD }],
  ['a key, then a question', steps('publickey,keyboard-interactive:pam'), { key: 'rsa', ...PASSWORD }],
  ['a password, then a question', steps('password,keyboard-interactive'), PASSWORD],
  ['a question, then a password', steps('keyboard-interactive,password'), PASSWORD],
  ["a password, then the agent's key", steps('password,publickey'), { client: AGENT, ...PASSWORD }],
  ["the agent's key, then a password", steps('publickey,password'), { client: AGENT, ...PASSWORD }],
  ["a file's key and the agent's", steps('publickey,publickey'), { key: 'first', client: AGENT }],
  ["two of the agent's keys around a password", steps('publickey,password,publickey'), { client: AGENT, ...PASSWORD }],
  ['a password at the first try', ['MaxAuthTries=1', 'AuthenticationMethods=password'], PASSWORD],
  ['RSA with SHA-512 only', ['PubkeyAcceptedAlgorithms=rsa-sha2-512'], { key: 'rsa' }],
  ["the agent's RSA with SHA-512 only", ['PubkeyAcceptedAlgorithms=rsa-sha2-512'], { client: AGENT }],
  ['no forwarded agent', ['AllowAgentForwarding=no'], { client: [...AGENT, 'ForwardAgent yes'] }],
  ['a banner, one session and no terminal', ['Banner=/etc/passwd', 'MaxSessions=1', 'PermitTTY=no'], { key: 'first' }],
  ['ChaCha20 and frequent new keys', ['Ciphers=chacha20-poly1305@openssh.com', 'RekeyLimit=1K'], { key: 'first' }],
  ['UMAC', ['Ciphers=aes128-ctr', 'MACs=umac-128-etm@openssh.com'], { key: 'first' }],
])('a server that wants %s', async (_name, serverOptions, settings) => {
  expect(await whoami((await hostWith(serverOptions, settings)).host)).toBe('guarded');
});

test('too many refused keys are a refused login, which is not tried again', async () => {
  const { host } = await hostWith(['MaxAuthTries=1'], { retries: 2 });
  await expect(whoami(host)).rejects.toMatchObject({ code: 'ssh-login-refused' });
});

test('an expired password is named, and is not given as the new one', async () => {
  await asRoot('useradd -m expired; echo expired:secret | chpasswd; chage -d 0 expired');
  const { host } = await hostWith(['UsePAM=yes'], { user: 'expired', ...PASSWORD });
  await expect(whoami(host)).rejects.toThrow('The password has expired');
});

describe.each(TRANSPORTS)('a key that is given as text, through %s', (_name, sshExecutable) => {
  const open = async (passphrase) => {
    const privateKey = { text: readFileSync(path('locked'), 'utf8').trim(), passphrase };
    return hostWith([], { sshExecutable, privateKey, client: ['IdentityAgent SSH_AUTH_SOCK', 'ForwardAgent yes'] });
  };

  test('logs in through an agent of its own, which ends with the connections', async () => {
    const { host, connections } = await open('open sesame');
    expect((await host.runOrFail(['ssh-add', '-l'])).stdout).toMatch(/^[^\n]*ED25519\)\n$/);
    const agents = () =>
      execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' }).match(/(?<=^ssh-agent -D -a )\S+tsible-\w+\/agent/gm) ??
      [];
    const running = agents();

    await connections.close();

    expect(running.some((socket) => !existsSync(socket))).toBe(true);
    await expect.poll(() => agents().filter((socket) => !existsSync(socket))).toEqual([]);
  });

  test('is refused with a wrong passphrase', async () => {
    await expect(whoami((await open('wrong')).host)).rejects.toThrow('its passphrase is missing or wrong');
  });
});

test('the settings private_key and ssh_agent choose the key of a run', async () => {
  const [{ address, port }] = lab.hosts;
  const { env, folder: cwd } = project({
    hosts: `box ansible_host=${address} ansible_port=${port} ansible_user=deploy ansible_ssh_common_args='-F /dev/null -o UserKnownHostsFile=${lab.knownHostsFile}'`,
  });
  await asRoot('cat /etc/ssh/own_keys >>/etc/ssh/lab_authorized_keys');
  const statusWith = (settings) =>
    spawnSync('tsible', ['all', '-m', 'ping'], { cwd, env: { ...env, ...settings } }).status;
  const key = readFileSync(path('locked'), 'utf8');

  expect([
    statusWith({ ANSIBLE_SSH_AGENT: 'auto', ANSIBLE_PRIVATE_KEY: key, ANSIBLE_PRIVATE_KEY_PASSPHRASE: 'open sesame' }),
    statusWith({ ANSIBLE_SSH_AGENT: path('agent') }),
    statusWith({ ANSIBLE_SSH_AGENT: 'auto', SSH_AUTH_SOCK: path('agent') }),
  ]).toEqual([0, 0, 4]);
});

test('-vvv shows the way to the host, each key, become and the commands, and no secret', async () => {
  const tasks = '[{command: "echo {{ ansible_become_password }} shown"}, {command: echo quiet, no_log: true}]';
  const { runAsync } = project({
    'play.yml': `- {hosts: all, gather_facts: false, become: true, vars: {ansible_become_password: long-password}, tasks: ${tasks}}`,
  });
  const flags = `-vvv --ssh-extra-args='-F /dev/null'`;

  const { status, stdout } = await runAsync(`tsible-playbook -i ${lab.inventory} ${flags} play.yml`);

  const [{ address, port }] = lab.hosts;
  const steps = stdout.match(/(?<=^<\S+> ).*/gm);
  expect(status).toBe(0);
  expect(steps).toEqual(
    expect.arrayContaining([
      `SSH: connecting to ${address} port ${port} as deploy`,
      expect.stringContaining(`SSH: trying the key ${lab.keyFile} (ssh-ed25519 SHA256:`),
      'SSH: logged in',
      'SHELL: starting /bin/sh as root through sudo, with a password',
      "EXEC echo '********' shown",
      'EXEC (hidden by no_log)',
    ]),
  );
  expect(stdout).not.toMatch(/long-password|quiet/);
});
