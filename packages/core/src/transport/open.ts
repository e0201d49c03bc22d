import { containerTransport } from './container.js';
import { localTransport } from './local.js';
import type { ConnectionSettings, ConnectionsOptions } from './settings.js';
import { InlineKeys } from './ssh/inline-keys.js';
import { SshNetwork } from './ssh/network.js';
import type { Transport } from './transport.js';

/** Makes the transports of one run. */
export function transportFactory(options: ConnectionsOptions): (settings: ConnectionSettings) => Transport {
  const networks = new Map<string | undefined, SshNetwork>();
  const networkOf = (agent: string | undefined): SshNetwork => {
    const env =
      agent === undefined ? options.env : { ...options.env, SSH_AUTH_SOCK: agent === 'auto' ? undefined : agent };
    const network = networks.get(agent) ?? new SshNetwork({ ...options, env });
    networks.set(agent, network);
    return network;
  };
  const inlineKeys = new InlineKeys(options);
  return (settings) => {
    if (settings.kind === 'local') return localTransport(settings, options);
    if (settings.kind === 'plugin') throw new TypeError('A connection plugin has no transport.');
    if (settings.kind !== 'ssh') return containerTransport(settings, options);
    return settings.privateKey
      ? inlineKeys.transport(settings, settings.privateKey)
      : networkOf(settings.agent).transport(settings);
  };
}
