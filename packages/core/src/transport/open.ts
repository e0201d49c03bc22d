import { containerTransport } from './container.js';
import { localTransport } from './local.js';
import type { ConnectionSettings, ConnectionsOptions } from './settings.js';
import { InlineKeys } from './ssh/inline-keys.js';
import { SshNetwork } from './ssh/network.js';
import type { Transport } from './transport.js';

/** Makes the transports of one run. */
export function transportFactory(options: ConnectionsOptions): (settings: ConnectionSettings) => Transport {
  const network = new SshNetwork(options);
  const inlineKeys = new InlineKeys(options);
  return (settings) => {
    if (settings.kind === 'local') return localTransport(settings, options);
    if (settings.kind !== 'ssh') return containerTransport(settings, options);
    return settings.privateKey ? inlineKeys.transport(settings, settings.privateKey) : network.transport(settings);
  };
}
