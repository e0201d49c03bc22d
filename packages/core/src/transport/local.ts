import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { reasonOf, TsibleError } from '../errors/index.js';
import type { ConnectionsOptions, LocalSettings } from './settings.js';
import type { Channel, Transport } from './transport.js';

export function localTransport({ directory }: LocalSettings, { env }: ConnectionsOptions): Transport {
  return {
    channelLimit: Number.POSITIVE_INFINITY,
    open: (program) => startProgram(program, directory, env),
    dial,
    close: async () => {},
  };
}

async function startProgram(program: string, cwd: string, env: ConnectionsOptions['env']): Promise<Channel> {
  // In a session of its own, so that Ctrl-C reaches only the controller, which decides what to kill.
  const child = spawn(program, [], { cwd, env, detached: true });
  await once(child, 'spawn').catch((cause: unknown) => {
    throw new TsibleError('shell-start', `Cannot start ${program} in ${cwd}: ${reasonOf(cause)}.`, { cause });
  });
  const { stdin, stdout, stderr } = child;
  // A write to a program that has ended fails; `ended` already reports that.
  stdin.on('error', () => {});
  return {
    stdin,
    stdout,
    stderr,
    ended: new Promise((resolve) => child.on('close', () => resolve(undefined))),
    close() {
      for (const stream of [stdin, stdout, stderr]) stream.destroy();
      child.unref();
    },
  };
}

async function dial(address: string, port: number): Promise<Duplex> {
  const socket = connect({ host: address, port, noDelay: true });
  await once(socket, 'connect');
  return socket;
}
