import { existsSync } from 'node:fs';
import type { AnyAuthMethod, Prompt } from 'ssh2';
import type { SshConfig } from './config.js';
import { BeyondSsh2Error, cannotConnect, loginHint, passwordExpired } from './errors.js';
import { KeyOffers } from './key-offers.js';
import type { KeyFile, Keyring } from './keyring.js';

const DEFAULT_ORDER = 'publickey,keyboard-interactive,password';
const PASSWORD_METHODS = [
  ['keyboard-interactive', 'kbdinteractiveauthentication'],
  ['password', 'passwordauthentication'],
] as const;

/** Chooses the authentication attempts for one server, which may require several methods in its own order. */
export class Credentials {
  readonly #order: readonly string[];
  readonly #keys: KeyOffers;
  readonly #keyRounds: readonly AsyncGenerator<AnyAuthMethod>[];
  readonly #notes: string[] = [];
  /** The methods that the server accepts next. Unknown until its first refusal. */
  #offered: readonly string[] | undefined;
  #passwordMethods: readonly string[];
  #passwordSpent = false;
  #last: AnyAuthMethod['type'] | undefined;
  #hasTriedNone = false;

  constructor(
    private readonly config: SshConfig,
    private readonly keyring: Keyring,
    private readonly fail: (error: Error) => void,
  ) {
    this.#order = (config.option('preferredauthentications') ?? DEFAULT_ORDER).split(',');
    this.#keys = new KeyOffers(config, keyring);
    const usesKeys = this.#order.includes('publickey') && config.enabled('pubkeyauthentication', true);
    this.#keyRounds = usesKeys ? [this.#keys.unlocked(), this.#keys.lastResorts()] : [];
    this.#passwordMethods = this.#allowedPasswordMethods();
  }

  /** The next attempt. `isPartial` says that the last one was accepted, and the server wants more. */
  async next(offered: readonly string[] | null, isPartial = false): Promise<AnyAuthMethod | undefined> {
    this.#offered = offered ?? this.#offered;
    // An accepted password is correct, so it may be sent again for a further step.
    if (isPartial && PASSWORD_METHODS.some(([method]) => method === this.#last))
      this.#passwordMethods = this.#allowedPasswordMethods();
    const attempt = this.#mustAskForMethods() ? this.#none() : await this.#choose();
    this.#last = attempt?.type;
    return attempt;
  }

  /** Describes the attempt that `next` has just returned. */
  describe({ type }: AnyAuthMethod): string {
    return type === 'publickey' || type === 'agent' ? this.#keys.lastOffer : `the method ${type}`;
  }

  withholdPassword(): void {
    this.#markPasswordSent();
    if (this.config.password !== undefined) this.note('The password was not sent, because the host key has changed.');
  }

  note(text: string): void {
    this.#notes.push(text);
  }

  refusal(why = `Permission denied (${this.#offered?.join(',') ?? ''})`): Error {
    const { user, hostname, password, identityFiles } = this.config;
    const files = identityFiles.map((path) => ({ path, file: this.keyring.read(path) }));
    const notes = [
      ...files.flatMap(({ path, file }) => describeKey(path, file, files.length === 1)),
      ...this.#keys.notes,
      ...this.#notes,
      loginHint(password),
    ];
    const reason = `${user}@${hostname}: ${why}.`;
    const details = { hint: notes.join(' ') };
    return this.config.enabled('gssapiauthentication') && this.#offered?.includes('gssapi-with-mic')
      ? new BeyondSsh2Error('ssh-login-refused', reason, this.#passwordSpent, details)
      : cannotConnect('ssh-login-refused', reason, details);
  }

  /**
   * The method `none` makes the server list its methods. A key-only login skips that round trip. ssh2 does not report
   * the list that follows an agent key, so it is requested again when such a key was not enough.
   */
  #mustAskForMethods(): boolean {
    const afterAgent = this.#keys.hasAgentSigned;
    this.#keys.hasAgentSigned = false;
    return afterAgent || (this.#last === undefined && this.#passwordMethods.length > 0);
  }

  async #choose(): Promise<AnyAuthMethod | undefined> {
    const accepted = this.#order.filter((method) => this.#offered?.includes(method) ?? true);
    const [unlocked, lastResorts] = accepted.includes('publickey') ? this.#keyRounds : [];
    for (const method of accepted) {
      const attempt = method === 'publickey' ? (await unlocked?.next())?.value : this.#password(method);
      if (attempt !== undefined) return attempt;
    }
    return (await lastResorts?.next())?.value ?? (this.#hasTriedNone ? undefined : this.#none());
  }

  #none(): AnyAuthMethod {
    this.#hasTriedNone = true;
    return { type: 'none', username: this.config.user };
  }

  #allowedPasswordMethods(): string[] {
    const { password, enabled } = this.config;
    return PASSWORD_METHODS.flatMap(([method, option]) =>
      password !== undefined && enabled(option, true) ? method : [],
    );
  }

  #password(method: string): AnyAuthMethod | undefined {
    const { user: username, password = '' } = this.config;
    if (!this.#passwordMethods.includes(method)) return undefined;
    this.#passwordMethods = this.#passwordMethods.filter((other) => other !== method);
    if (method === 'password') {
      this.#markPasswordSent();
      return { type: 'password', username, password };
    }
    return {
      type: 'keyboard-interactive',
      username,
      prompt: (_name, _instructions, _language, prompts, finish) => this.#answer(prompts, finish),
    };
  }

  /** A prompt that echoes its answer is not a password prompt. */
  #answer(prompts: readonly Prompt[], finish: (answers: string[]) => void): void {
    const hidden = prompts.filter(({ echo }) => !echo);
    if (hidden.length > 0) this.#markPasswordSent();
    if (hidden.some(({ prompt }) => /\bnew\b.*password/i.test(prompt))) this.fail(passwordExpired(this.config));
    else finish(prompts.map(({ echo }) => (echo ? '' : (this.config.password ?? ''))));
  }

  /** A password is sent only once. A wrong one sent by both methods would count twice towards a lockout. */
  #markPasswordSent(): void {
    this.#passwordSpent = true;
    this.#passwordMethods = [];
  }
}

function describeKey(path: string, file: KeyFile, named: boolean): string[] {
  if (file.state === 'unusable') return [`The key ${path} was not used: ${file.reason}.`];
  if (file.state === 'absent') return named ? [`The key ${path} does not exist.`] : [];
  return existsSync(`${path}-cert.pub`) ? [`The certificate ${path}-cert.pub needs OpenSSH's client.`] : [];
}
