import { reasonOf, TsibleError } from '../../errors/index.js';
import { abortable } from '../abortable.js';
import type { SshSettings } from '../settings.js';
import type { SshConfig } from './config.js';
import { cannotConnect } from './errors.js';
import { jumpSettings } from './jump.js';
import type { Link } from './link.js';
import { SshTransport } from './ssh-transport.js';

const MOST_JUMPS = 8;

/** A host to log in to. `depth` is the number of jumps between it and the target. */
export interface Hop {
  readonly settings: SshSettings;
  readonly depth: number;
}

/** The hosts behind one jump host share a connection to it, which closes when the last of them disconnects. */
export class JumpHosts<L extends Link> {
  readonly #jumps = new Map<string, { readonly transport: SshTransport<L>; users: number }>();

  constructor(private readonly connect: (hop: Hop, signal: AbortSignal) => Promise<L>) {}

  /** Returns `undefined` for a host without a jump host. The caller must leave once its own connection has ended. */
  async join<T>(
    { proxyCommand, option }: SshConfig,
    { settings, depth }: Hop,
    use: (jump: L) => Promise<T> | T,
    signal: AbortSignal,
  ): Promise<{ readonly way: T; leave(): void } | undefined> {
    const list = option('proxyjump');
    if (list === undefined || proxyCommand !== undefined) return undefined;
    if (depth >= MOST_JUMPS) throw cannotConnect('ssh-config', `ProxyJump goes round in a loop through ${list}.`);
    const { transport, leave } = this.#share({ settings: jumpSettings(list, settings), depth: depth + 1 });
    try {
      return { way: await abortable(transport.link().then(use), signal), leave };
    } catch (cause) {
      leave();
      const reason = reasonOf(cause).replace(/^Failed to connect to the host via ssh: /, '');
      const hint = cause instanceof TsibleError ? cause.hint : undefined;
      throw cannotConnect('ssh-jump', `through the jump host ${list}: ${reason}`, { cause, hint });
    }
  }

  #share(hop: Hop): { transport: SshTransport<L>; leave(): void } {
    const key = JSON.stringify(hop);
    const jump = this.#jumps.get(key) ?? {
      transport: new SshTransport((signal) => this.connect(hop, signal)),
      users: 0,
    };
    this.#jumps.set(key, jump);
    jump.users++;
    const leave = (): void => {
      if (--jump.users > 0) return;
      this.#jumps.delete(key);
      void jump.transport.close();
    };
    return { transport: jump.transport, leave };
  }
}
