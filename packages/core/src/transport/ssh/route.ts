import { spawn } from 'node:child_process';
import { connect } from 'node:net';
import { Duplex, type Readable, type Writable } from 'node:stream';
import type { ConnectionsOptions } from '../settings.js';
import type { SshConfig } from './config.js';
import { tailOf } from './tail.js';

/** The byte stream to an SSH server. */
export interface Route {
  readonly socket: Duplex;
  /** The proxy's stderr, which is often the only explanation of a failure. */
  stderrTail?(): string;
  close(): void;
}

export function directRoute({ hostname, port, option }: SshConfig): Route {
  const family = { inet: 4, inet6: 6 }[option('addressfamily') ?? ''];
  // With Nagle's algorithm on, each command waits 40 ms for an acknowledgement.
  const socket = connect({ host: hostname, port, family, localAddress: option('bindaddress'), noDelay: true });
  return { socket, close: () => socket.destroy() };
}

export function commandRoute(command: string, { cwd, env }: ConnectionsOptions): Route {
  const child = spawn('/bin/sh', ['-c', `exec ${command}`], { cwd, env });
  const stderrTail = tailOf(child.stderr);
  const socket = socketOver(child.stdout, child.stdin, () => {
    for (const stream of child.stdio) stream?.destroy();
    child.kill('SIGHUP');
    child.unref();
  });
  child.stdin.on('error', () => {});
  // The socket ends when the process closes, not when its stdout does, so that all of its stderr has arrived.
  child.on('error', (error) => socket.destroy(error)).on('close', () => socket.destroy());
  return { socket, stderrTail, close: () => socket.destroy() };
}

/** Joins two streams into one that is destroyed like a socket. The caller signals the end of its input. */
export function socketOver(source: Readable, sink: Writable, close: () => void): Duplex {
  const socket = new Duplex({
    allowHalfOpen: false,
    read: () => source.resume(),
    write: (chunk: Buffer, _encoding, done) => sink.write(chunk, () => done()),
    final(done) {
      sink.end();
      done();
    },
    destroy(error, done) {
      close();
      done(error);
    },
  });
  source.on('data', (chunk: Buffer) => socket.push(chunk) || source.pause());
  return socket;
}
