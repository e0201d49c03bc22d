// The entry point to ssh2, which is loaded only when a run first needs it.
import ssh2, { type AnyAuthMethod, type ConnectConfig } from 'ssh2';
import type { TsibleError } from '../../errors/index.js';
import { abortable } from '../abortable.js';
import type { ConnectionsOptions } from '../settings.js';
import { chooseAlgorithms } from './algorithms.js';
import type { SshConfig } from './config.js';
import { Credentials } from './credentials.js';
import { BeyondSsh2Error, cannotConnect, passwordExpired } from './errors.js';
import { HostKeys } from './host-keys.js';
import { Keyring } from './keyring.js';
import { KEEPALIVE_SECONDS, type Link, LOGIN_MS } from './link.js';
import type { Route } from './route.js';
import { Ssh2Link } from './ssh2-link.js';

const SOCKET_FAILURES: Readonly<Record<string, string>> = {
  ECONNREFUSED: 'Connection refused',
  EHOSTUNREACH: 'No route to host',
  ENETUNREACH: 'Network is unreachable',
  ETIMEDOUT: 'Connection timed out',
  ENOTFOUND: 'Could not resolve hostname',
  EAI_AGAIN: 'Could not resolve hostname',
};

/** What the logins of a run share. */
export class Logins {
  readonly hostKeys: HostKeys;
  readonly keyring: Keyring;
  readonly trace: ConnectionsOptions['trace'];

  constructor(options: ConnectionsOptions) {
    this.trace = options.trace;
    this.hostKeys = new HostKeys(options);
    this.keyring = new Keyring(options);
  }

  async logIn(config: SshConfig, route: Route, signal: AbortSignal): Promise<Link> {
    route.socket.on('error', () => {});
    let login: Login | undefined;
    try {
      login = new Login(config, route, this);
      return await abortable(login.run(), signal);
    } catch (error) {
      route.close();
      throw error;
    } finally {
      login?.stopClock();
    }
  }
}

class Login {
  readonly #client = new ssh2.Client();
  readonly #credentials: Credentials;
  #stage: 'connecting' | 'authenticating' = 'connecting';
  #trusted = false;
  #hostKey: Buffer | undefined;
  #clock: NodeJS.Timeout | undefined;
  #fail: (error: unknown) => void = () => {};

  constructor(
    private readonly config: SshConfig,
    private readonly route: Route,
    private readonly shared: Logins,
  ) {
    this.#credentials = new Credentials(config, shared.keyring, (error) => this.#fail(error));
  }

  run(): Promise<Link> {
    const { config, route } = this;
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      // `error` can fire twice, and a peer that hangs up after its banner gives `close` alone.
      this.#client.on('error', (error) => this.#onError(error)).on('close', () => reject(this.#dropped()));
      this.#client.on('change password', () => reject(passwordExpired(config)));
      this.#client.on('ready', () => {
        this.shared.trace?.(config.hostname, 'SSH: logged in');
        const agentForward = this.#trusted && config.agent !== undefined && config.enabled('forwardagent');
        const execOptions = { env: config.environment, agentForward };
        resolve(new Ssh2Link(this.#client, route, execOptions));
      });
      this.#startClock(config.timeoutMs);
      this.#client.connect(this.#settings());
    });
  }

  stopClock(): void {
    clearTimeout(this.#clock);
  }

  #settings(): ConnectConfig {
    const { config } = this;
    return {
      sock: this.route.socket,
      username: config.user,
      agent: config.agent,
      readyTimeout: 0,
      keepaliveInterval: 1000 * (Number(config.option('serveraliveinterval')) || KEEPALIVE_SECONDS),
      keepaliveCountMax: Number(config.option('serveralivecountmax')) || 3,
      algorithms: chooseAlgorithms(config, this.shared.hostKeys.knownTypes(config)),
      hostVerifier: (key: Buffer, verdict: (accepted: boolean) => void): void => {
        // Each later key exchange must present the same host key as the first.
        if (this.#hostKey !== undefined) verdict(this.#hostKey.equals(key));
        else
          this.#verify(key)
            .then(() => verdict(true))
            .catch(this.#fail);
      },
      authHandler: (offered, isPartial, attempt): void => {
        this.#authenticate(offered, isPartial).then(attempt).catch(this.#fail);
      },
    };
  }

  async #verify(key: Buffer): Promise<void> {
    this.#stage = 'authenticating';
    this.#startClock(LOGIN_MS);
    this.#trusted = (await this.shared.hostKeys.verify(this.config, key)) === 'trusted';
    this.#hostKey = Buffer.from(key);
    if (!this.#trusted) this.#credentials.withholdPassword();
  }

  async #authenticate(offered: readonly string[] | null, isPartial: boolean): Promise<AnyAuthMethod> {
    const method = await this.#credentials.next(offered, isPartial);
    const { trace } = this.shared;
    if (offered !== null)
      trace?.(
        this.config.hostname,
        `SSH: ${isPartial ? 'accepted' : 'refused'}, and the server takes ${offered.join(', ')}`,
      );
    if (method === undefined) throw this.#credentials.refusal();
    trace?.(this.config.hostname, `SSH: trying ${this.#credentials.describe(method)}`);
    return method;
  }

  #startClock(ms: number): void {
    this.stopClock();
    this.#clock = setTimeout(() => this.#fail(this.#failure('ssh-timeout', 'Connection timed out')), ms);
  }

  #onError(error: Error & { level?: string; code?: unknown }): void {
    // ssh2 continues with the next authentication method.
    if (error.level === 'agent') this.#credentials.note(`ssh-agent: ${error.message}.`);
    // This is a refused login, so it is never retried.
    else if (/Too many authentication failures/.test(error.message))
      this.#fail(this.#credentials.refusal(error.message));
    else if (/no matching/.test(error.message))
      this.#fail(new BeyondSsh2Error('ssh-algorithms', `${error.message}.`, false));
    else if (error.code === 'ECONNRESET' || /before handshake/.test(error.message)) this.#fail(this.#dropped());
    else this.#fail(this.#failure('ssh-connect', SOCKET_FAILURES[String(error.code)] ?? error.message));
  }

  #dropped(): TsibleError {
    return this.#failure(
      this.#stage === 'connecting' ? 'ssh-dropped' : 'ssh-connect',
      'Connection closed before login',
    );
  }

  #failure(code: string, reason: string): TsibleError {
    const { hostname, port } = this.config;
    const stderr = this.route.stderrTail?.();
    const proxy = stderr ? ` The ProxyCommand said: ${stderr}` : '';
    return cannotConnect(code, `connect to host ${hostname} port ${port}: ${reason}.${proxy}`);
  }
}
