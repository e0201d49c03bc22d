import pLimit from 'p-limit';
import type { ConnectionsOptions } from '../../settings.js';
import type { SshConfig } from '../config.js';
import { cannotConnect, loginHint } from '../errors.js';
import type { Question } from './askpass.js';

/** ssh's own prompts for a key's passphrase or a token's PIN. */
const KEY_SECRET = /^Enter (?:passphrase for|PIN for)/;
const NEW_HOST = /^The authenticity of host '(\S+) .*?^(\S+) key fingerprint is:? (\S+?)\.?$/ms;
const ASKER = /^\(\S+@(\S+)\) |^\S+@(\S+)'s password/;

/** What the logins of a run share: the operator, and the passphrases and PINs that have worked. */
export class Operator {
  readonly secrets = new Map<string, string>();
  readonly #oneLogin = pLimit(1);

  constructor(readonly options: ConnectionsOptions) {}

  /** Waits until no other login is prompting, and blocks the others until `done`. */
  reserve(done: Promise<unknown>): Promise<void> {
    return new Promise((granted) => {
      void this.#oneLogin(async () => {
        granted();
        await done;
      });
    });
  }
}

/**
 * Answers ssh's prompts during one login. A secret is shared with other logins only once it has worked, since a wrong
 * PIN locks a token.
 */
export class LoginPrompts {
  /** A hint about a failure that ssh itself will not explain. */
  hint: string | undefined;
  readonly #given = new Map<string, string>();
  readonly #done: Promise<void>;
  #finish: () => void = () => {};
  #passwordSpent = false;
  #turn: Promise<void> | undefined;

  constructor(
    private readonly config: SshConfig,
    private readonly operator: Operator,
  ) {
    this.#done = new Promise((resolve) => {
      this.#finish = resolve;
    });
  }

  /** Throws if the login must be aborted. */
  async answer({ text, kind }: Question): Promise<string | undefined> {
    if (kind === 'none') return void this.operator.options.warn(text);
    const [, host, keyType = '', fingerprint = ''] = NEW_HOST.exec(text) ?? [];
    if (host !== undefined) return this.#confirm(host, keyType, fingerprint);
    if (KEY_SECRET.test(text)) return this.#keySecret(text);
    return kind === undefined && this.#isFromHost(text) ? this.#takePassword() : this.#ask(text);
  }

  end(succeeded: boolean): void {
    if (succeeded) for (const [question, secret] of this.#given) this.operator.secrets.set(question, secret);
    this.#finish();
  }

  /** A ProxyCommand's ssh sends its prompts here too, and its host must not receive this host's password. */
  #isFromHost(text: string): boolean {
    const { hostname, option, proxyCommand } = this.config;
    const [, interactive, plain] = ASKER.exec(text) ?? [];
    const asker = interactive ?? plain;
    if (asker === undefined) return proxyCommand === undefined && !/yes\/no/.test(text);
    return asker.toLowerCase() === (option('hostkeyalias') ?? hostname).toLowerCase();
  }

  /** A password is sent only once. Resending a wrong one would count towards a lockout. */
  #takePassword(): string {
    const { config } = this;
    const password = this.#passwordSpent ? undefined : config.password;
    this.#passwordSpent = true;
    if (password !== undefined) return password;
    throw cannotConnect('ssh-login-refused', `${config.user}@${config.hostname}: Permission denied.`, {
      hint: loginHint(config.password),
    });
  }

  async #confirm(host: string, keyType: string, fingerprint: string): Promise<string> {
    const { confirmHostKey } = this.operator.options;
    const refusal = (code: string, problem: string): Error =>
      cannotConnect(code, `Host key verification failed. The key of ${host} (${keyType} ${fingerprint}) ${problem}.`);
    if (confirmHostKey === undefined) throw refusal('host-key-unknown', 'is not known');
    await this.#waitForTurn();
    if (await confirmHostKey({ host, keyType, fingerprint })) return 'yes';
    throw refusal('host-key-declined', 'was declined');
  }

  async #keySecret(question: string): Promise<string | undefined> {
    const { secrets } = this.operator;
    const { pin } = this.config;
    if (pin !== undefined && question.startsWith('Enter PIN') && !this.#given.has(question)) {
      this.#given.set(question, pin);
      return pin;
    }
    if (!secrets.has(question)) await this.#waitForTurn();
    const known = this.#given.has(question) || this.#mayBeForged ? undefined : secrets.get(question);
    const secret = known ?? (await this.#ask(question));
    if (secret === undefined)
      this.hint = 'A key needs its passphrase or PIN, and nobody can be asked. Add it to ssh-agent.';
    else this.#given.set(question, secret);
    return secret;
  }

  /**
   * A server can send prompts only if there is a password. ssh 8.5 and later label such prompts, and are recognised by
   * this option's name.
   */
  get #mayBeForged(): boolean {
    return this.config.password !== undefined && this.config.option('pubkeyacceptedalgorithms') === undefined;
  }

  async #ask(question: string): Promise<string | undefined> {
    await this.#waitForTurn();
    return this.operator.options.askSecret?.(question);
  }

  #waitForTurn(): Promise<void> {
    this.#turn ??= this.operator.reserve(this.#done);
    return this.#turn;
  }
}
