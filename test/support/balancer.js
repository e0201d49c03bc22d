import { once } from 'node:events';
import { createServer, request } from 'node:https';
import { onTestFinished } from 'vitest';

/**
 * A load balancer in front of a cluster, for the length of a test. Each fault spoils the first request whose method and URL it matches.
 * It closes the connection `before` or `after` the server has seen the request, or answers with a status of its own.
 */
export async function startBalancer(cluster, { faults = [], address = '127.0.0.1' } = {}) {
  const ca = cluster.read('ca.crt');
  const pending = [...faults];
  const requests = [];
  const server = createServer({ cert: ca, key: cluster.read('server.key') }, (incoming, outgoing) => {
    const { method, url, headers, socket } = incoming;
    requests.push(`${method} ${url}`);
    const at = pending.findIndex(([pattern]) => pattern.test(`${method} ${url}`));
    const [, fault] = at === -1 ? [] : pending.splice(at, 1)[0];
    if (fault === 'before') return socket.destroy();
    if (typeof fault === 'number') return outgoing.writeHead(fault, { connection: 'close' }).end('busy');
    const upstream = request(cluster.server + url, { method, headers, ca, servername: 'localhost' }, (reply) => {
      if (fault === 'after') reply.resume().on('end', () => socket.destroy());
      else reply.pipe(outgoing.writeHead(reply.statusCode, { ...reply.headers, connection: 'close' }));
    });
    return incoming.pipe(upstream.on('error', () => socket.destroy()));
  });
  let connections = 0;
  server.on('connection', () => connections++);
  await once(server.listen(0, address), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { port, server: `https://${address}:${port}`, requests, pending, connections: () => connections };
}
