// The network of a real cluster's lab hosts: a DNS server, and a mirror of packages and images that test/lab/mirror builds.
import { execFile, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createReadStream, existsSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { binOf, tools } from './cluster.js';

const script = fileURLToPath(new URL('../lab/mirror', import.meta.url));
const NAME = 'mirror.corp.test';

/** Serves on one address of this machine. Resolves to `{ url, name, fingerprint, stop }`. */
export async function startMirror(address) {
  const directory = await build();
  const server = createServer((request, response) => serve(directory, request, response));
  await once(server.listen(0, address), 'listening');
  const dns = spawn(
    '/usr/sbin/dnsmasq',
    [
      ...'--keep-in-foreground --conf-file=/dev/null --pid-file= --no-resolv --no-hosts --local=/#/'.split(' '),
      '--bind-interfaces',
      '--except-interface=lo',
      `--listen-address=${address}`,
      `--host-record=${NAME},${address}`,
    ],
    { stdio: 'ignore' },
  );
  return {
    name: NAME,
    url: `http://${NAME}:${server.address().port}`,
    fingerprint: readFileSync(join(directory, 'fingerprint'), 'utf8').trim(),
    stop() {
      dns.kill();
      server.close().closeAllConnections();
    },
  };
}

/** The files are kept until the script changes. */
async function build() {
  const directory = join(
    tools,
    `mirror-${createHash('sha256').update(readFileSync(script)).digest('hex').slice(0, 8)}`,
  );
  if (!existsSync(join(directory, 'fingerprint')))
    await promisify(execFile)(script, [directory, binOf('1.34.3'), join(tools, 'coredns/bin/coredns')]);
  return directory;
}

function serve(directory, { url, method }, response) {
  const path = normalize(decodeURIComponent(new URL(url, 'http://mirror').pathname));
  const digest = /^\/v2\/.*\/(sha256:\w+)$/.exec(path)?.[1];
  const file = join(directory, digest ? `v2/blobs/${digest}` : path);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return response.writeHead(404).end();
  const type = path.includes('/manifests/') ? 'application/vnd.oci.image.manifest.v1+json' : 'application/octet-stream';
  response.writeHead(200, { 'content-type': type, 'content-length': stats.size });
  return method === 'HEAD' ? response.end() : createReadStream(file).pipe(response);
}
