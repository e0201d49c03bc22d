import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** A TCP relay to a host's sshd. It tells `onTraffic` of each piece that it has passed on. */
export async function startRelay({ address, port }) {
  const sockets = new Set();
  const relay = { onTraffic: (_bytes) => {} };
  const server = createServer({ noDelay: true }, (near) => {
    const far = connect({ host: address, port, noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.pipe(to);
      from.on('data', ({ length }) => relay.onTraffic(length));
      from.on('error', () => {});
      from.on('close', () => {
        sockets.delete(from);
        to.destroy();
      });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(relay, {
    port: server.address().port,
    cut: () => {
      for (const socket of sockets) socket.destroy();
    },
    close: () => server.close(),
  });
}
