import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** A TCP relay on loopback that adds `roundTripMs` to every exchange, the TCP handshake's included. */
export async function startRelay({ address, port }, roundTripMs) {
  const oneWayMs = roundTripMs / 2;
  const server = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    // A client can send only when the handshake's answer is back, and the server accepts one way after that.
    const acceptedAt = performance.now() + 3 * oneWayMs;
    const upstream = until(acceptedAt).then(() => {
      const socket = connect({ host: address, port, noDelay: true, allowHalfOpen: true });
      forward(socket, client, oneWayMs);
      return socket;
    });
    forward(client, upstream, oneWayMs);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: server.address().port, stop: () => server.close() };
}

function forward(source, destination, delayMs) {
  let last = Promise.resolve(destination);
  const later = (act) => {
    const dueAt = performance.now() + delayMs;
    last = last.then(async (socket) => {
      await until(dueAt);
      act(socket);
      return socket;
    });
  };
  source.on('data', (chunk) => later((socket) => socket.write(chunk)));
  source.on('end', () => later((socket) => socket.end()));
  source.on('error', () => later((socket) => socket.destroy()));
}

async function until(time) {
  const left = time - performance.now();
  if (left > 0) await sleep(left);
}
