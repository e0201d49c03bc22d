// An SSH server on loopback that runs its commands on this machine, as this user. It needs neither sshd nor root.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import ssh2 from 'ssh2';

const { generateKeyPairSync, parseKey } = ssh2.utils;

/** A new key pair in OpenSSH's formats, as `{ private, public }`. */
export function makeKey(type = 'ed25519', options = {}) {
  // ssh2 drops a leading zero byte of a new Ed25519 key, and then cannot read it.
  for (;;) {
    const pair = generateKeyPairSync(type, options);
    if (!(parseKey(pair.public) instanceof Error)) return pair;
  }
}

/**
 * Starts a host whose sessions begin in `directory`. It admits `authorizedKey`, and `password` by `passwordMethod`.
 * `maxSessions` and `forwarding` are sshd's MaxSessions and AllowTcpForwarding.
 */
export async function startEmbeddedHost(options) {
  const { hostKeys = [makeKey()] } = options;
  const sockets = new Set();
  const ssh = new ssh2.Server({ hostKeys: hostKeys.map((key) => key.private) }, (client) => {
    client.on('error', () => {});
    client.on('authentication', (attempt) => authenticate(attempt, options));
    client.on('ready', () => {
      host.logins++;
      serve(client, options);
    });
  });
  const listener = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    ssh.injectSocket(socket);
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address();
  const host = {
    port,
    logins: 0,
    knownHostsLine: `[127.0.0.1]:${port} ${hostKeys[0].public}\n`,
    /** Cuts every link, as a failing network would. */
    drop() {
      for (const socket of sockets) socket.resetAndDestroy();
    },
    /** Keeps the links open, and answers nothing more on them. */
    freeze() {
      for (const socket of sockets) socket.pause();
    },
    async close() {
      host.drop();
      await once(listener.close(), 'close');
    },
  };
  return host;
}

function authenticate(attempt, { authorizedKey, password, passwordMethod = 'password' }) {
  const methods = [...(authorizedKey ? ['publickey'] : []), ...(password ? [passwordMethod] : [])];
  const decide = (admitted) => (admitted ? attempt.accept() : attempt.reject(methods));
  if (!methods.includes(attempt.method)) return decide(false);
  if (attempt.method === 'password') return decide(attempt.password === password);
  if (attempt.method === 'keyboard-interactive') {
    return attempt.prompt([{ prompt: 'Password: ', echo: false }], (answers) => decide(answers[0] === password));
  }
  const key = parseKey(authorizedKey);
  const { signature, blob, hashAlgo } = attempt;
  // Without a signature, the client only asks whether this key would do.
  const proven = signature === undefined || key.verify(blob, signature, hashAlgo) === true;
  return decide(key.getPublicSSH().equals(attempt.key.data) && proven);
}

function serve(client, { directory, maxSessions = 10, forwarding = true }) {
  let sessions = 0;
  client.on('session', (accept, reject) => {
    if (sessions >= maxSessions) return reject();
    sessions++;
    const session = accept().on('close', () => sessions--);
    session.on('exec', (start, _reject, { command }) => runCommand(command, start(), directory));
  });
  if (forwarding) client.on('tcpip', forward);
}

function runCommand(command, channel, directory) {
  const env = { PATH: process.env.PATH, HOME: directory };
  const child = spawn('/bin/sh', ['-c', command], { cwd: directory, env });
  child.stdin.on('error', () => {});
  channel.pipe(child.stdin);
  child.stdout.pipe(channel, { end: false });
  child.stderr.pipe(channel.stderr, { end: false });
  channel.on('close', () => {
    for (const stream of child.stdio) stream.destroy();
  });
  child.on('close', (code) => {
    channel.exit(code ?? 255);
    channel.end();
  });
}

function forward(accept, reject, { destIP, destPort }) {
  const socket = connect({ host: destIP, port: destPort, noDelay: true }).once('error', reject);
  socket.on('connect', () => {
    const channel = accept().on('close', () => socket.destroy());
    socket.off('error', reject).on('error', () => channel.close());
    socket.pipe(channel).pipe(socket);
  });
}
