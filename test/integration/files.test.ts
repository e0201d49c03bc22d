import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TsibleError } from '@tsible/core/module';
import { localHost, runModule } from '@tsible/core/testing';
import { builtinModules } from '@tsible/modules';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openHosts, sshSettings } from '../support/open-hosts.js';
import { startRealHosts } from '../support/real-hosts.js';

const runOn = (host) => (name, params) =>
  runModule(
    builtinModules.find((module) => module.name === `ansible.builtin.${name}`),
    { host, params },
  );

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'tsible-files-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

describe('on a real host', () => {
  let lab: Awaited<ReturnType<typeof startRealHosts>>;
  beforeAll(async () => {
    lab = await startRealHosts(1);
  });
  afterAll(() => lab?.stop());

  function open() {
    const [{ address, port }] = lab.hosts;
    const sshArguments = ['-F', '/dev/null', '-o', `UserKnownHostsFile=${lab.knownHostsFile}`];
    const settings = sshSettings({ address, port, user: 'deploy', privateKeyFile: lab.keyFile, sshArguments });
    const { host } = openHosts();
    const root = host(settings, { become: { method: 'sudo', user: 'root' } });
    const shell = async (text) => (await root.runOrFail(['sh', '-c', text])).stdout;
    return { asRoot: runOn(root), asUser: runOn(host(settings)), shell };
  }

  test('new content keeps the owner and the setuid bit, and a new owner does not cost the wanted mode', async () => {
    const { asRoot, shell } = open();
    await shell('echo old >/srv/tool; chown daemon:bin /srv/tool; chmod 4750 /srv/tool');

    expect(await asRoot('copy', { content: 'new', dest: '/srv/tool' })).toMatchObject({
      owner: 'daemon',
      group: 'bin',
      mode: '04750',
    });
    expect(await asRoot('file', { path: '/srv/tool', owner: 'bin', mode: '4750' })).toMatchObject({
      owner: 'bin',
      mode: '04750',
    });
  });

  test('a user is told what may not be read or written, and leaves nothing behind', async () => {
    const { asUser, shell } = open();
    await shell('mkdir -m 700 /srv/closed; mkdir -m 777 /srv/open; echo x >/srv/closed/file');

    await expect(asUser('stat', { path: '/srv/closed/file' })).rejects.toThrow('Permission denied');
    await expect(asUser('slurp', { src: '/etc/shadow' })).rejects.toThrow('File is not readable');
    await expect(asUser('copy', { content: 'x', dest: '/srv/new' })).rejects.toThrow(
      'Could not write /srv/new: Permission denied',
    );
    await expect(asUser('copy', { content: 'x', dest: '/srv/open/new', owner: 'root' })).rejects.toThrow(
      'not permitted',
    );
    expect(await shell('ls -A /srv/open')).toBe('');
  });

  test('a file in a closed folder is written in place, and only with unsafe_writes', async () => {
    const { asUser, shell } = open();
    await shell('mkdir /srv/fixed; echo old >/srv/fixed/file; chmod 666 /srv/fixed/file');
    const params = { path: '/srv/fixed/file', line: 'new' };

    await expect(asUser('lineinfile', params)).rejects.toThrow('Permission denied');
    await asUser('lineinfile', { ...params, unsafe_writes: true });

    const left = await shell('cat /srv/fixed/file; ls -A /srv/fixed; find /tmp -name ".tsible*" -user deploy');
    expect(left).toBe('old\nnew\nfile\n');
  });

  test("a port is tried on the host's own loopback", async () => {
    const { asUser } = open();
    expect(await asUser('wait_for', { port: 22, search_regex: '^SSH-2', timeout: 20 })).toMatchObject({ port: 22 });
  });
});

describe.each(['forwarding', 'curl'])('HTTPS by %s', (way) => {
  async function open(environmentFor = (_ports) => ({})) {
    const directory = temporaryFolder();
    const options =
      '-x509 -newkey ed25519 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost -keyout key -out cert';
    execFileSync('openssl', ['req', ...options.split(' ')], { cwd: directory, stdio: 'ignore' });
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(directory, name)));
    const server = https.createServer(
      { key, cert, ca: cert, requestCert: true, rejectUnauthorized: false },
      (request, response) => {
        response.write(`${request.socket.authorized} ${request.headers['x-token']} `);
        request.pipe(response);
      },
    );
    const tunnels = [];
    const proxy = http.createServer().on('connect', (request, client) => {
      tunnels.push(request.headers['proxy-authorization']);
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      const onward = connect(server.address().port, '127.0.0.1').on('error', () => {});
      client
        .on('error', () => {})
        .pipe(onward)
        .pipe(client);
    });
    await Promise.all([server, proxy].map((one) => once(one.listen(0, '127.0.0.1'), 'listening')));
    const host = localHost({
      directory,
      environment: { https_proxy: '', no_proxy: '', ...environmentFor(proxy.address().port) },
    });
    if (way === 'curl') host.dial = () => Promise.reject(new TsibleError('forwarding-prohibited', 'No forwarding.'));
    onTestFinished(async () => {
      for (const one of [server, proxy]) one.close().closeAllConnections();
      await host.close();
    });
    return {
      run: runOn(host),
      port: server.address().port,
      url: `https://localhost:${server.address().port}/`,
      directory,
      tunnels,
    };
  }

  test('an unknown authority or a wrong name is refused, unless the task says not to check', async () => {
    const { run, url } = await open();

    await expect(run('get_url', { url, dest: 'file' })).rejects.toThrow(/certificate/);
    await expect(run('uri', { url: url.replace('localhost', '127.0.0.1'), ca_path: 'cert' })).rejects.toThrow(/cert/);
    expect(await run('get_url', { url, dest: 'file', validate_certs: false })).toMatchObject({ changed: true });
  });

  test("the host's authorities and proxy are used", async () => {
    const { run, url, directory, tunnels } = await open((port) => ({
      SSL_CERT_FILE: 'cert',
      https_proxy: `me:pw@127.0.0.1:${port}`,
    }));

    await run('get_url', { url, dest: 'file', headers: { 'X-Token': 'a "b\\' } });

    expect([readFileSync(join(directory, 'file'), 'utf8'), tunnels]).toEqual(['false a "b\\ ', ['Basic bWU6cHc=']]);
  });

  test('an authority in the folder of SSL_CERT_DIR is trusted once it has its hashed name', async () => {
    const { run, url, directory } = await open(() => ({ SSL_CERT_DIR: '/nonexistent:.' }));
    copyFileSync(join(directory, 'cert'), join(directory, 'own.pem'));
    await expect(run('uri', { url })).rejects.toThrow(/certificate/);

    execFileSync('openssl', ['rehash', directory]);

    expect(await run('uri', { url })).toMatchObject({ status: 200 });
  });

  test('a client certificate and a body are sent', async () => {
    const { run, url } = await open();
    const params = {
      url,
      method: 'PUT',
      body: '@é',
      ca_path: 'cert',
      client_cert: 'cert',
      client_key: 'key',
      return_content: true,
    };
    expect(await run('uri', params)).toMatchObject({ status: 200, content: 'true undefined @é' });
  });

  test('a port is seen to be open', async () => {
    const { run, port } = await open();
    expect(await run('wait_for', { port, timeout: 20 })).toMatchObject({ port });
    await expect(run('wait_for', { port, state: 'stopped', timeout: 0 })).rejects.toThrow('to stop');
  });
});

describe('an archive', () => {
  function open(script) {
    const directory = temporaryFolder();
    const shell = (text) => execFileSync('sh', ['-ec', text], { cwd: directory, encoding: 'utf8', stdio: 'pipe' });
    shell(`mkdir -p dest outside src/sub; echo a >src/a; echo b >src/sub/b; ${script}`);
    const host = localHost({ directory });
    onTestFinished(() => host.close());
    return { shell, extract: () => runOn(host)('unarchive', { src: 'archive.x', dest: 'dest', remote_src: true }) };
  }

  test.each([
    ['with .. in a tar', 'cd src/sub; tar -Pcf ../../archive.x b ../a'],
    ['with .. in a zip', 'cd src/sub; zip -q ../../archive.x b ../a'],
    ['through a link that is there', 'ln -s ../outside dest/sub; tar -C src -cf archive.x a sub/b'],
    [
      'through a link of its own to one that is there',
      'ln -s ../outside dest/there; mkdir first; ln -s there first/sub; tar -C first -cf archive.x sub; tar -C src -rf archive.x sub/b',
    ],
    ['that is cut short', 'seq 99999 >src/z; tar -C src -czf whole a z; head -c 9999 whole >archive.x'],
  ])('%s writes nothing', async (_name, script) => {
    const { shell, extract } = open(script);
    await expect(extract()).rejects.toMatchObject({ code: expect.stringMatching(/^archive-/) });
    expect(shell('find dest outside -type f')).toBe('');
  });

  test.each(['tar -cf', 'zip -qy'])('made by %s does not write through a link of its own', async (tool) => {
    const append = tool.replace('-cf', '-rf');
    const { shell, extract } = open(
      `mkdir first; ln -s ../outside first/sub; (cd first; ${tool} ../archive.x sub); cd src; ${append} ../archive.x sub/b`,
    );
    await extract().catch(() => {});
    expect(shell('ls outside')).toBe('');
  });

  test('does not give a second name to a file outside', async () => {
    const { shell, extract } = open(
      'touch outside/b; ln -s ../outside dest/sub; ln src/sub/b src/c; tar -C src -cf archive.x sub/b c; tar --delete -f archive.x sub/b',
    );
    await expect(extract()).rejects.toMatchObject({ code: 'archive-escapes' });
    expect(shell('stat -c %h outside/b')).toBe('1\n');
  });

  test('in zip format keeps the control characters of a name, which would otherwise be that of a link', async () => {
    const { shell, extract } = open(`ln -s ../outside dest/sub; cd src; mv sub 's\nub'; zip -qrD ../archive.x .`);

    expect([(await extract()).changed, (await extract()).changed]).toEqual([true, false]);
    expect(shell(`ls outside; cat 'dest/s\nub/b'`)).toBe('b\n');
  });

  test('in zip format undoes an edit that kept the size and the time', async () => {
    const { shell, extract } = open('cd src; zip -qr ../archive.x .');
    await extract();
    shell('cp -p dest/a time; echo z >dest/a; touch -r time dest/a');

    expect([(await extract()).changed, (await extract()).changed, shell('cat dest/a')]).toEqual([true, false, 'a\n']);
  });
});
