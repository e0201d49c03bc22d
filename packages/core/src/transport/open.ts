import { UnreachableError } from '../errors/index.js';
import { localTransport } from './local.js';
import type { ConnectionSettings, ConnectionsOptions } from './settings.js';
import type { Transport } from './transport.js';

/** Makes the transports of one run. */
export function transportFactory(options: ConnectionsOptions): (settings: ConnectionSettings) => Transport {
  return (settings) => {
    if (settings.kind === 'local') return localTransport(settings, options);
    throw new UnreachableError('connection-unimplemented', 'The ssh connection is not implemented.');
  };
}
