import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { reasonOf, TsibleError } from '../../errors/index.js';
import { abortable } from '../abortable.js';
import type { ConnectionsOptions, SshSettings } from '../settings.js';
import type { Transport } from '../transport.js';
import { needsSystemSsh } from './choice.js';
import { type SshConfig, sshConfig } from './config.js';
import { BeyondSsh2Error } from './errors.js';
import { type Hop, JumpHosts } from './jump-hosts.js';
import { type Resolved, resolveKeywords } from './keywords.js';
import type { Link } from './link.js';
import type { Logins } from './login.js';
import { commandRoute, directRoute, type Route } from './route.js';
import { SshTransport } from './ssh-transport.js';
import { Operator } from './system/login-prompts.js';
import { startMaster } from './system/master.js';
import type { MasterLink } from './system/master-link.js';

/** sshd starts to drop connections when 10 are still logging in (MaxStartups). */
const LOGINS_AT_ONCE = 8;
const DROP_ATTEMPTS = 3;

/** What the SSH connections of a run share: settings, keys, jump hosts, and the limit on concurrent logins. */
export class SshNetwork {
  readonly #keywords = new Map<string, Promise<Resolved>>();
  readonly #resolving = pLimit(8);
  readonly #loginLimits = new Map<string, LimitFunction>();
  readonly #jumps = new JumpHosts((hop, signal) => this.#connect(hop, signal));
  /**
   * The system's ssh can jump only through another system ssh, so hosts that need it have separate jump connections.
   */
  readonly #systemJumps = new JumpHosts(async (hop, signal): Promise<MasterLink> => {
    const { keywords } = await abortable(this.#resolve(hop.settings), signal);
    return this.#throughSystem(hop, sshConfig(keywords, hop.settings, this.options), signal);
  });
  readonly #operator: Operator;
  #logins: Promise<Logins> | undefined;

  constructor(private readonly options: ConnectionsOptions) {
    this.#operator = new Operator(options);
  }

  transport(settings: SshSettings): Transport {
    return new SshTransport((signal) => this.#connect({ settings, depth: 0 }, signal));
  }

  async #connect(hop: Hop, signal: AbortSignal): Promise<Link> {
    const { settings } = hop;
    const resolving = this.#resolve(settings);
    this.#logins ??= import('./login.js').then(({ Logins }) => new Logins(this.options));
    const [{ keywords, hasSsh }, logins] = await abortable(Promise.all([resolving, this.#logins]), signal);
    const config = sshConfig(keywords, settings, this.options);
    this.options.trace?.(config.hostname, describeLogin(config, hop));
    if (hasSsh && (settings.sshExecutable !== 'ssh' || (await needsSystemSsh(config, logins))))
      return this.#throughSystem(hop, config, signal);
    try {
      return await this.#logInWithRetries(hop, config, signal, async () =>
        logins.logIn(config, await this.#route(hop, config, signal), signal),
      );
    } catch (error) {
      if (!(hasSsh && error instanceof BeyondSsh2Error)) throw error;
      const password = error.passwordSpent ? undefined : config.password;
      return this.#throughSystem(hop, { ...config, password }, signal).catch((second: unknown) => {
        // If both logins were refused, the first error says more about the keys.
        throw second instanceof TsibleError && second.code === 'ssh-login-refused' && error.code === second.code
          ? error
          : second;
      });
    }
  }

  #throughSystem(hop: Hop, config: SshConfig, signal: AbortSignal): Promise<MasterLink> {
    const { settings } = hop;
    const keys = config.identityFiles.filter(existsSync).join(', ') || 'none';
    this.options.trace?.(
      config.hostname,
      `SSH: logging in with ${settings.sshExecutable}, which chooses among the agent's keys and the files ${keys}`,
    );
    return this.#logInWithRetries(hop, config, signal, async () => {
      const through = (link: MasterLink): string => link.proxyCommand(config.hostname, config.port);
      const jump = await this.#systemJumps.join(config, hop, through, signal);
      const starting = startMaster({ settings, config, proxyCommand: jump?.way }, this.#operator, signal);
      void starting.then((link) => link.closed).then(jump?.leave, () => jump?.leave());
      return starting;
    });
  }

  async #route(hop: Hop, config: SshConfig, signal: AbortSignal): Promise<Route> {
    if (config.proxyCommand !== undefined) return commandRoute(config.proxyCommand, this.options);
    const jump = await this.#jumps.join(config, hop, (link) => link.dial(config.hostname, config.port), signal);
    if (jump === undefined) return directRoute(config);
    return { socket: jump.way.once('close', jump.leave), close: () => jump.way.destroy() };
  }

  /** Logs in within the limit on concurrent logins, and retries the failures that are safe to retry. */
  async #logInWithRetries<L>(
    { depth, settings }: Hop,
    config: SshConfig,
    signal: AbortSignal,
    logIn: () => Promise<L>,
  ): Promise<L> {
    const turn = this.#loginLimit(config, depth);
    for (let attempt = 1; ; attempt++) {
      try {
        return await turn(() => {
          signal.throwIfAborted();
          return logIn();
        });
      } catch (error) {
        this.options.trace?.(config.hostname, `SSH: attempt ${attempt} failed: ${reasonOf(error)}`);
        if (attempt >= attemptsAllowed(error, config, settings)) throw error;
        await delay(100 * 2 ** Math.min(attempt, 4), undefined, { signal });
      }
    }
  }

  #resolve(settings: SshSettings): Promise<Resolved> {
    const key = JSON.stringify(settings);
    const keywords = this.#keywords.get(key) ?? this.#resolving(() => resolveKeywords(settings, this.options));
    this.#keywords.set(key, keywords);
    return keywords;
  }

  /** Hosts with the same ProxyCommand usually log in to the same bastion, so they share one concurrency limit. */
  #loginLimit({ hostname, port, option }: SshConfig, depth: number): LimitFunction {
    const key = `${depth} ${option('proxycommand') ?? `${hostname} ${port}`}`;
    const turn = this.#loginLimits.get(key) ?? pLimit(LOGINS_AT_ONCE);
    this.#loginLimits.set(key, turn);
    return turn;
  }
}

function describeLogin({ hostname, port, user, proxyCommand, option }: SshConfig, { depth }: Hop): string {
  const jump = option('proxyjump');
  const way =
    proxyCommand === undefined ? jump && `the jump host ${jump}` : `the ProxyCommand ${shownProxy(proxyCommand)}`;
  return `SSH: connecting to ${depth > 0 ? 'the jump host ' : ''}${hostname} port ${port} as ${user}${way ? `, through ${way}` : ''}`;
}

/** Only a plain `ssh` command is shown whole. Another may hold a password or a token, as `sshpass -p` does. */
function shownProxy(command: string): string {
  if (/^(?:[\w./-]*\/)?ssh [\w\s@%:.,/~=[\]-]*$/.test(command) && !/ProxyCommand|SetEnv/i.test(command)) return command;
  return `${/^[\w./-]+(?= |$)/.exec(command)?.[0] ?? ''} (arguments hidden)`.trim();
}

/** Only a failure before the login is tried again: repeating a refused one can lock the account. */
function attemptsAllowed(error: unknown, { option }: SshConfig, { retries = 0 }: SshSettings): number {
  const code = error instanceof TsibleError ? error.code : undefined;
  const configured = Math.max(retries + 1, Number(option('connectionattempts') ?? 1));
  if (code === 'ssh-dropped') return Math.max(DROP_ATTEMPTS, configured);
  return code === 'ssh-connect' || code === 'ssh-timeout' ? configured : 1;
}
