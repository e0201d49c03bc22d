import type { ConnectionsOptions, InlineKey, SshSettings } from '../settings.js';
import type { Transport } from '../transport.js';
import { startKeyAgent } from './key-agent.js';
import { SshNetwork } from './network.js';
import { CHANNEL_LIMIT } from './ssh-transport.js';

interface SharedAgent {
  readonly started: Promise<{ readonly network: SshNetwork; stop(): void }>;
  users: number;
}

/** Logins with a key that is given as text. The hosts that share a key share an agent, which ends with the last of them. */
export class InlineKeys {
  readonly #agents = new Map<string, SharedAgent>();

  constructor(private readonly options: ConnectionsOptions) {}

  transport(settings: SshSettings, key: InlineKey): Transport {
    const name = JSON.stringify(key);
    let joined: { readonly agent: SharedAgent; readonly inner: Promise<Transport> } | undefined;
    const inner = (): Promise<Transport> => {
      if (joined === undefined) {
        const agent = this.#agents.get(name) ?? { started: this.#start(key), users: 0 };
        this.#agents.set(name, agent);
        agent.users++;
        joined = { agent, inner: agent.started.then(({ network }) => network.transport(settings)) };
      }
      return joined.inner;
    };
    let isClosed = false;
    return {
      channelLimit: CHANNEL_LIMIT,
      open: async (program) => (await inner()).open(program),
      dial: async (address, port) => (await inner()).dial(address, port),
      close: async () => {
        if (joined === undefined || isClosed) return;
        isClosed = true;
        await (await joined.inner.catch(() => undefined))?.close();
        if (--joined.agent.users > 0) return;
        this.#agents.delete(name);
        (await joined.agent.started.catch(() => undefined))?.stop();
      },
    };
  }

  /** Jump hosts and a ProxyCommand find the agent in their environment, as under Ansible. */
  async #start(key: InlineKey): SharedAgent['started'] {
    const { socket, stop } = await startKeyAgent(key, this.options);
    return { network: new SshNetwork({ ...this.options, env: { ...this.options.env, SSH_AUTH_SOCK: socket } }), stop };
  }
}
