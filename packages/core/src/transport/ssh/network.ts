import { setTimeout as delay } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { reasonOf, TsibleError } from '../../errors/index.js';
import { abortable } from '../abortable.js';
import type { ConnectionsOptions, SshSettings } from '../settings.js';
import type { Transport } from '../transport.js';
import { type SshConfig, sshConfig } from './config.js';
import { cannotConnect } from './errors.js';
import { jumpSettings } from './jump.js';
import { type Keywords, resolveKeywords } from './keywords.js';
import type { Link } from './link.js';
import type { Logins } from './login.js';
import { commandRoute, directRoute, type Route } from './route.js';
import { SshTransport } from './ssh-transport.js';

/** sshd starts to drop connections when 10 are still logging in (MaxStartups). */
const LOGINS_AT_ONCE = 8;
const DROP_ATTEMPTS = 3;
const MOST_JUMPS = 8;

/** What the SSH connections of a run share: settings, keys, jump hosts, and the turns to log in. */
export class SshNetwork {
  readonly #keywords = new Map<string, Promise<Keywords>>();
  readonly #resolving = pLimit(8);
  readonly #turns = new Map<string, LimitFunction>();
  readonly #jumps = new Map<string, { readonly transport: Transport; users: number }>();
  #logins: Promise<Logins> | undefined;

  constructor(private readonly options: ConnectionsOptions) {}

  transport(settings: SshSettings, depth = 0): Transport {
    return new SshTransport((signal) => this.#connect(settings, depth, signal));
  }

  async #connect(settings: SshSettings, depth: number, signal: AbortSignal): Promise<Link> {
    const resolving = this.#resolve(settings);
    this.#logins ??= import('./login.js').then(({ Logins }) => new Logins(this.options));
    const [keywords, logins] = await abortable(Promise.all([resolving, this.#logins]), signal);
    const config = sshConfig(keywords, settings, this.options);
    const logIn = async (): Promise<Link> => {
      signal.throwIfAborted();
      return logins.logIn(config, await this.#route(config, settings, depth, signal), signal);
    };
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#turn(config, depth)(logIn);
      } catch (error) {
        if (attempt >= attemptsAllowed(error, config)) throw error;
        await delay(100 * 2 ** Math.min(attempt, 4), undefined, { signal });
      }
    }
  }

  #resolve(settings: SshSettings): Promise<Keywords> {
    const key = JSON.stringify(settings);
    const keywords = this.#keywords.get(key) ?? this.#resolving(() => resolveKeywords(settings, this.options));
    this.#keywords.set(key, keywords);
    return keywords;
  }

  /** Each run of a ProxyCommand usually logs in to the same bastion, so those hosts take turns together. */
  #turn({ hostname, port, option }: SshConfig, depth: number): LimitFunction {
    const key = `${depth} ${option('proxycommand') ?? `${hostname} ${port}`}`;
    const turn = this.#turns.get(key) ?? pLimit(LOGINS_AT_ONCE);
    this.#turns.set(key, turn);
    return turn;
  }

  async #route(config: SshConfig, settings: SshSettings, depth: number, signal: AbortSignal): Promise<Route> {
    if (config.proxyCommand !== undefined) return commandRoute(config.proxyCommand, this.options);
    const jumps = config.option('proxyjump');
    if (jumps === undefined) return directRoute(config);
    if (depth >= MOST_JUMPS) throw cannotConnect('ssh-config', `ProxyJump goes round in a loop through ${jumps}.`);
    const { transport, leave } = this.#joinJump(jumpSettings(jumps, settings), depth + 1);
    try {
      const socket = await abortable(transport.dial(config.hostname, config.port), signal);
      return { socket: socket.once('close', leave), close: () => socket.destroy() };
    } catch (cause) {
      leave();
      const reason = reasonOf(cause).replace(/^Failed to connect to the host via ssh: /, '');
      const hint = cause instanceof TsibleError ? cause.hint : undefined;
      throw cannotConnect('ssh-jump', `through the jump host ${jumps}: ${reason}`, { cause, hint });
    }
  }

  /** The hosts behind one jump host share a connection to it, which closes when the last has left. */
  #joinJump(settings: SshSettings, depth: number): { transport: Transport; leave(): void } {
    const key = JSON.stringify([depth, settings]);
    const jump = this.#jumps.get(key) ?? { transport: this.transport(settings, depth), users: 0 };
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

/** Only a failure before the login is tried again: repeating a refused one can lock the account. */
function attemptsAllowed(error: unknown, { option }: SshConfig): number {
  const code = error instanceof TsibleError ? error.code : undefined;
  const configured = Number(option('connectionattempts') ?? 1);
  if (code === 'ssh-dropped') return Math.max(DROP_ATTEMPTS, configured);
  return code === 'ssh-connect' || code === 'ssh-timeout' ? configured : 1;
}
