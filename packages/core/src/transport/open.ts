import { containerTransport } from './container.js';
import { localTransport } from './local.js';
import type { ConnectionSettings, ConnectionsOptions } from './settings.js';
import { SshNetwork } from './ssh/network.js';
import type { Transport } from './transport.js';

/** Makes the transports of one run. */
export function transportFactory(options: ConnectionsOptions): (settings: ConnectionSettings) => Transport {
  const network = new SshNetwork(options);
  return (settings) => {
    if (settings.kind === 'local') return localTransport(settings, options);
    return settings.kind === 'ssh' ? network.transport(settings) : containerTransport(settings, options);
  };
}
