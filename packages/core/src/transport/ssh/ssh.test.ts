import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import ssh2 from 'ssh2';
import { describe, expect, onTestFinished, test } from 'vitest';
import { makeKey, startEmbeddedHost } from '../../../../../test/support/embedded-host.js';
import { openHosts, sshSettings } from '../../../../../test/support/open-hosts.js';

const userKey = makeKey();

/** A server, and a controller with no ssh program whose home holds the default key and the server's host key. */
async function setUp({ server: serverOptions = {}, known = true, ...options } = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'tsible-ssh-')));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const server = await startEmbeddedHost({ directory: home, authorizedKey: userKey.public, ...serverOptions });
  onTestFinished(() => server.close());
  const knownHosts = join(home, '.ssh/known_hosts');
  mkdirSync(join(home, '.ssh'));
  writeFileSync(join(home, '.ssh/id_ed25519'), userKey.private);
  if (known) writeFileSync(knownHosts, server.knownHostsLine);
  const hosts = openHosts({ cwd: home, env: { HOME: home, PATH: home }, ...options });
  const settings = (more) => sshSettings({ address: '127.0.0.1', port: server.port, user: 'me', ...more });
  const host = (more) => hosts.host(settings(more));
  const ping = async (more) => (await host(more).run(['echo', 'pong'])).stdout;
  return { ...hosts, home, server, knownHosts, settings, host, ping };
}

async function listen(onSocket, address = '127.0.0.1') {
  const server = createServer((socket) => onSocket(socket.on('error', () => {})));
  await once(server.listen(0, address), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

const relayTo = ({ port }) => connect(port, '127.0.0.1').on('error', () => {});

const option = (...options) => ({ sshArguments: options.flatMap((setting) => ['-o', setting]) });

describe('host keys', () => {
  test('an unknown key is refused where nobody can be asked', async () => {
    const { ping, server } = await setUp({ known: false });
    await expect(ping()).rejects.toMatchObject({ name: 'UnreachableError', code: 'host-key-unknown' });
    expect(server.logins).toBe(0);
  });

  test('a confirmed key is asked about once, and starts a line of its own', async () => {
    const asked = [];
    const { ping, server, knownHosts } = await setUp({ confirmHostKey: async (key) => asked.push(key) > 0 });
    writeFileSync(knownHosts, '# no final newline');
    expect(await Promise.all([ping(), ping({ user: 'other' })])).toEqual(['pong\n', 'pong\n']);
    const host = `[127.0.0.1]:${server.port}`;
    expect(asked).toEqual([{ host, keyType: 'ssh-ed25519', fingerprint: expect.stringMatching(/^SHA256:.{43}$/) }]);
    expect(readFileSync(knownHosts, 'utf8')).toBe(`# no final newline\n${server.knownHostsLine}`);
  });

  test('a declined key is not stored, and `yes` never asks', async () => {
    const { ping, knownHosts } = await setUp({ known: false, confirmHostKey: async () => false });
    await expect(ping()).rejects.toMatchObject({ code: 'host-key-declined' });
    await expect(ping(option('StrictHostKeyChecking=yes'))).rejects.toMatchObject({ code: 'host-key-unknown' });
    expect(existsSync(knownHosts)).toBe(false);
  });

  test('accept-new stores a hashed name, which is then recognised', async () => {
    const { ping, knownHosts } = await setUp({ known: false });
    await ping(option('StrictHostKeyChecking=accept-new', 'HashKnownHosts=yes'));
    expect(readFileSync(knownHosts, 'utf8')).toMatch(/^\|1\|\S+ ssh-ed25519 \S+\n$/);
    expect(await ping()).toBe('pong\n');
  });

  test.each(['ask', 'accept-new', 'yes'])('a changed key is refused under %s, with the remedy', async (policy) => {
    const { ping, server, knownHosts } = await setUp({ confirmHostKey: async () => true });
    writeFileSync(knownHosts, `\n[127.0.0.1]:${server.port} ${makeKey().public}\n`);
    await expect(ping(option(`StrictHostKeyChecking=${policy}`))).rejects.toMatchObject({
      code: 'host-key-changed',
      message: expect.stringContaining(`${knownHosts}:2`),
      hint: expect.stringContaining(`-R '[127.0.0.1]:${server.port}'`),
    });
  });

  test('with checking off, a changed key admits a key login but gets no password', async () => {
    const { ping, server, knownHosts, warnings } = await setUp({ server: { password: 'secret' } });
    writeFileSync(knownHosts, `[127.0.0.1]:${server.port} ${makeKey().public}\n`);
    expect(await ping({ hostKeyChecking: false })).toBe('pong\n');
    expect(warnings).toEqual([expect.stringContaining('differs')]);
    const byPassword = { hostKeyChecking: false, password: 'secret', ...option('PubkeyAuthentication=no') };
    await expect(ping(byPassword)).rejects.toMatchObject({ hint: expect.stringContaining('was not sent') });
  });

  test.each([
    ['\ufeff[127.0.0.?]:* KEY comment\r\n', undefined],
    ['other,127.0.0.1\tKEY', undefined],
    ['*,![127.0.0.1]:*,!127.0.0.1 KEY', 'host-key-unknown'],
    ['# * KEY', 'host-key-unknown'],
    ['@cert-authority * KEY', 'host-key-unknown'],
    ['* KEY\n@revoked * KEY', 'host-key-revoked'],
  ])('known_hosts %j gives %s', async (content, code) => {
    const hostKey = makeKey();
    const { ping, knownHosts } = await setUp({ server: { hostKeys: [hostKey] } });
    writeFileSync(knownHosts, content.replaceAll('KEY', hostKey.public));
    expect(await ping().catch((error) => error.code)).toBe(code ?? 'pong\n');
  });

  test('of several host keys, the one on file is asked for', async () => {
    const { ping } = await setUp({ server: { hostKeys: [makeKey('ecdsa', { bits: 256 }), makeKey()] } });
    expect(await ping()).toBe('pong\n');
  });
});

describe('logging in', () => {
  test.each(['password', 'keyboard-interactive'])('by %s, after the key is refused', async (passwordMethod) => {
    const { ping } = await setUp({ server: { authorizedKey: makeKey().public, password: "sé'cret", passwordMethod } });
    expect(await ping({ password: "sé'cret" })).toBe('pong\n');
    await expect(ping({ password: 'wrong' })).rejects.toThrow(`Permission denied (publickey,${passwordMethod})`);
  });

  test('a passphrase is asked for again when wrong, and then kept', async () => {
    const key = makeKey('ed25519', { passphrase: 'open', cipher: 'aes256-ctr', rounds: 1 });
    const answers = ['shut', 'open'];
    const { ping, home } = await setUp({
      server: { authorizedKey: key.public },
      askSecret: async () => answers.shift(),
    });
    writeFileSync(join(home, 'my key'), key.private);
    const logins = ['a', 'b'].map((user) => ping({ user, privateKeyFile: 'my key' }));
    expect(await Promise.all(logins)).toEqual(['pong\n', 'pong\n']);
    expect(answers).toEqual([]);
  });

  test('a PKCS#8 key is read', async () => {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const parsed = ssh2.utils.parseKey(privateKey.export({ format: 'pem', type: 'sec1' }));
    const authorizedKey = `${parsed.type} ${parsed.getPublicSSH().toString('base64')}`;
    const { ping, home } = await setUp({ server: { authorizedKey } });
    writeFileSync(join(home, 'key.pem'), privateKey.export({ format: 'pem', type: 'pkcs8' }));
    expect(await ping({ sshArguments: ['-Ci', '~/key.pem'] })).toBe('pong\n');
  });

  test('a key that cannot be used is named in the refusal', async () => {
    const { ping, home } = await setUp();
    writeFileSync(join(home, 'junk'), 'junk');
    await expect(ping({ privateKeyFile: 'junk' })).rejects.toMatchObject({
      hint: expect.stringMatching(/junk was not used/),
    });
    await expect(ping({ privateKeyFile: 'gone' })).rejects.toMatchObject({
      hint: expect.stringMatching(/gone does not exist/),
    });
  });

  test('an agent that is not running does not stop a password', async () => {
    const { ping } = await setUp({ server: { authorizedKey: makeKey().public, password: 'secret' } });
    expect(await ping({ password: 'secret', ...option('IdentityAgent=~/no-agent') })).toBe('pong\n');
  });

  test.each([
    [['-o', 'CertificateFile=x'], 'CertificateFile'],
    [['-R', '80:a:80'], '-R'],
    [['-o', 'Port=many'], 'many'],
  ])('%j is refused by name', async (sshArguments, name) => {
    const { ping } = await setUp();
    await expect(ping({ port: undefined, sshArguments })).rejects.toThrow(name);
  });
});

describe('the way to the host', () => {
  test('ProxyCommand carries the connection, and its complaint is shown', async () => {
    const { ping, home } = await setUp();
    const relay =
      "const s = require('net').connect(+process.argv[3], process.argv[2]); process.stdin.pipe(s).pipe(process.stdout)";
    writeFileSync(join(home, 'relay.cjs'), relay);
    expect(await ping(option(`ProxyCommand=${process.execPath} relay.cjs %h %p`))).toBe('pong\n');
    await expect(ping(option('ProxyCommand=/bin/sh -c "echo no way >&2"'))).rejects.toThrow('said: no way');
  });

  test.each([
    ['./ssh -W host:22 me@bastion', './ssh -W host:22 me@bastion'],
    ['./sshpass -p hunter2 ssh -W host:22 bastion', './sshpass (arguments hidden)'],
    ['./tunnel --token=hunter2', './tunnel (arguments hidden)'],
    ['./ssh -o ProxyCommand="tunnel hunter2" bastion', './ssh (arguments hidden)'],
  ])('the trace shows the ProxyCommand %s as %s', async (command, shown) => {
    const steps = [];
    const { ping } = await setUp({ trace: (_, step) => steps.push(step) });
    await expect(ping(option(`ProxyCommand=${command}`))).rejects.toThrow();
    expect(steps[0].split('through the ProxyCommand ')[1]).toBe(shown);
    expect(steps.join()).not.toContain('hunter2');
  });

  test('hosts behind a jump host share one login to it', async () => {
    const { ping, home, knownHosts } = await setUp();
    const jump = await startEmbeddedHost({ directory: home, authorizedKey: userKey.public });
    onTestFinished(() => jump.close());
    const sshArguments = ['-J', `me@127.0.0.1:${jump.port}`];
    await expect(ping({ sshArguments })).rejects.toThrow(/through the jump host .* is not known/);
    writeFileSync(knownHosts, jump.knownHostsLine, { flag: 'a' });
    expect(await Promise.all(['a', 'b'].map((user) => ping({ user, sshArguments })))).toEqual(['pong\n', 'pong\n']);
    expect(jump.logins).toBe(1);
  });

  test("dial reaches the host's network, unless the server forbids it", async () => {
    const port = await listen((socket) => socket.end('hello'));
    const open = await setUp();
    expect(await text(await open.host().dial('127.0.0.1', port))).toBe('hello');
    const shut = await setUp({ server: { forwarding: false } });
    await expect(shut.host().dial('127.0.0.1', port)).rejects.toMatchObject({ code: 'forwarding-prohibited' });
  });

  test.each([
    ['hangs up after its banner', (socket) => socket.end('SSH-2.0-gone\r\n'), 'ssh-dropped'],
    ['resets the connection', (socket) => socket.resetAndDestroy(), 'ssh-dropped'],
    ['says nothing', (socket) => socket.resume(), 'ssh-timeout'],
  ])('a peer that %s is unreachable', async (_what, onSocket, code) => {
    const { ping } = await setUp();
    await expect(ping({ port: await listen(onSocket), timeoutSeconds: 1 })).rejects.toMatchObject({ code });
  });
});

describe('the link', () => {
  test('may be over IPv6', async () => {
    const { ping, server } = await setUp();
    const port = await listen((socket) => socket.pipe(relayTo(server)).pipe(socket), '::1');
    expect(await ping({ address: '::1', port, ...option('StrictHostKeyChecking=accept-new') })).toBe('pong\n');
  });

  test('is tried three times if the server drops it, and more often with retries', async () => {
    const { ping, server } = await setUp();
    let attempts = 0;
    const port = await listen((socket) =>
      ++attempts < 7 ? socket.destroy() : socket.pipe(relayTo(server)).pipe(socket),
    );
    const settings = { port, ...option('StrictHostKeyChecking=accept-new') };
    await expect(ping(settings)).rejects.toMatchObject({ code: 'ssh-dropped' });
    expect(attempts).toBe(3);
    expect(await ping({ ...settings, retries: 3 })).toBe('pong\n');
  });

  test('is not tried again after a refused login', async () => {
    const { ping, server } = await setUp({ server: { authorizedKey: makeKey().public } });
    let attempts = 0;
    const port = await listen((socket) => ++attempts && socket.pipe(relayTo(server)).pipe(socket));
    const settings = { port, retries: 3, ...option('StrictHostKeyChecking=accept-new') };
    await expect(ping(settings)).rejects.toMatchObject({ code: 'ssh-login-refused' });
    expect(attempts).toBe(1);
  });

  test('many tasks share one login, within the sessions that the server allows', async () => {
    const { ping, server, connections, settings } = await setUp({ server: { maxSessions: 2 } });
    connections.warm({ connection: settings(), become: undefined });
    expect(await Promise.all(Array.from({ length: 20 }, () => ping()))).toEqual(Array(20).fill('pong\n'));
    expect(server.logins).toBe(1);
  });

  test('a command cut off is unreachable and is not sent again; the next logs in anew', async () => {
    const { host, ping, server, home } = await setUp();
    const port = await listen(() => server.drop());
    const script = `require('fs').appendFileSync('runs', 'x'); require('net').connect(${port}, '127.0.0.1').on('connect', process.exit)`;
    const cut = host().script('"$1" -e "$2"; sleep 2', [process.execPath, script]);
    await expect(cut).rejects.toMatchObject({ name: 'UnreachableError', code: 'connection-lost' });
    expect(await ping()).toBe('pong\n');
    expect([readFileSync(join(home, 'runs'), 'utf8'), server.logins]).toEqual(['x', 2]);
  });

  test('a silent host is found by keepalive', async () => {
    const { ping, server } = await setUp();
    const impatient = option('ServerAliveInterval=1', 'ServerAliveCountMax=1');
    await ping(impatient);
    server.freeze();
    await expect(ping(impatient)).rejects.toThrow('Keepalive timeout');
  });

  test('after a reset, the next task logs in again', async () => {
    const { ping, server, connections, settings } = await setUp();
    await ping();
    await connections.reset(settings());
    await ping();
    expect(server.logins).toBe(2);
  });
});
