import { once } from 'node:events';
import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { startProcess } from './process-channel.js';
import type { ConnectionsOptions, LocalSettings } from './settings.js';
import type { Transport } from './transport.js';

export function localTransport({ directory }: LocalSettings, { env }: ConnectionsOptions): Transport {
  return {
    channelLimit: Number.POSITIVE_INFINITY,
    open: (program) => startProcess(program, [], { cwd: directory, env }),
    dial,
    close: async () => {},
  };
}

async function dial(address: string, port: number): Promise<Duplex> {
  const socket = connect({ host: address, port, noDelay: true });
  await once(socket, 'connect');
  return socket;
}
