import { existsSync } from 'node:fs';
import ssh2, { type AnyAuthMethod, type BaseAgent, type ParsedKey } from 'ssh2';
import type { SshConfig } from './config.js';
import { BeyondSsh2Error, cannotConnect, loginHint } from './errors.js';
import { type KeyFile, type Keyring, publicKeyOf } from './keyring.js';

const DEFAULT_ORDER = 'publickey,keyboard-interactive,password';

interface Attempt {
  /** Its name in the protocol. */
  readonly method: string;
  make(): AnyAuthMethod | undefined | Promise<AnyAuthMethod | undefined>;
}

/** The ways to prove who we are to one server, each tried once. */
export class Credentials {
  #left: Attempt[];
  #offered: readonly string[] | undefined;
  #passwordSpent = false;
  readonly #notes: string[] = [];

  constructor(
    private readonly config: SshConfig,
    private readonly keyring: Keyring,
  ) {
    const order = (config.option('preferredauthentications') ?? DEFAULT_ORDER).split(',');
    const silent = [...this.#keys('ready'), ...this.#agent(), ...this.#passwords()];
    // A passphrase is asked for only when nothing else has worked.
    const attempts = [silent, this.#keys('locked')].flatMap((group) =>
      order.flatMap((name) => group.filter(({ method }) => method === name)),
    );
    this.#left = [...attempts, { method: 'none', make: () => ({ type: 'none', username: config.user }) }];
  }

  /** The next attempt among the methods that the server still accepts. */
  async next(offered: readonly string[] | null): Promise<AnyAuthMethod | undefined> {
    this.#offered = offered ?? this.#offered;
    for (;;) {
      const attempt = this.#left.find(({ method }) => method === 'none' || (this.#offered?.includes(method) ?? true));
      if (attempt === undefined) return undefined;
      this.#left = this.#left.filter((other) => other !== attempt);
      const made = await attempt.make();
      if (attempt.method === 'password') this.#dropPasswords();
      if (made !== undefined) return made;
    }
  }

  withholdPassword(): void {
    this.#dropPasswords();
    if (this.config.password !== undefined) this.note('The password was not sent, because the host key has changed.');
  }

  note(text: string): void {
    this.#notes.push(text);
  }

  refusal(): Error {
    const { user, hostname, password, identityFiles } = this.config;
    const files = identityFiles.map((path) => ({ path, file: this.keyring.read(path) }));
    const notes = [
      ...files.flatMap(({ path, file }) => describeKey(path, file, files.length === 1)),
      ...this.#notes,
      loginHint(password),
    ];
    const reason = `${user}@${hostname}: Permission denied (${this.#offered?.join(',') ?? ''}).`;
    const details = { hint: notes.join(' ') };
    return this.config.enabled('gssapiauthentication') && this.#offered?.includes('gssapi-with-mic')
      ? new BeyondSsh2Error('ssh-login-refused', reason, this.#passwordSpent, details)
      : cannotConnect('ssh-login-refused', reason, details);
  }

  /** A password is sent once. A wrong one that went by both methods would count twice towards a lockout. */
  #dropPasswords(): void {
    this.#passwordSpent = true;
    this.#left = this.#left.filter(({ method }) => method === 'publickey' || method === 'none');
  }

  #keys(state: 'ready' | 'locked'): Attempt[] {
    const { config, keyring } = this;
    if (!config.enabled('pubkeyauthentication', true)) return [];
    const make = async (path: string): Promise<AnyAuthMethod | undefined> => {
      const file = state === 'locked' && !config.enabled('batchmode') ? await keyring.unlock(path) : keyring.read(path);
      return file.state === 'ready' ? { type: 'publickey', username: config.user, key: file.key } : undefined;
    };
    const paths = config.identityFiles.filter((path) => keyring.read(path).state === state);
    return paths.map((path) => ({ method: 'publickey', make: () => make(path) }));
  }

  #agent(): Attempt[] {
    const { agent: socket, user: username, enabled, identityFiles } = this.config;
    if (socket === undefined || !enabled('pubkeyauthentication', true)) return [];
    const agent = (): BaseAgent | string =>
      enabled('identitiesonly') ? agentLimitedTo(identityFiles, socket) : socket;
    return [{ method: 'publickey', make: () => ({ type: 'agent', username, agent: agent() }) }];
  }

  #passwords(): Attempt[] {
    const { user: username, password, enabled } = this.config;
    if (password === undefined) return [];
    const interactive: AnyAuthMethod = {
      type: 'keyboard-interactive',
      username,
      // A question whose answer is shown is not asking for the password.
      prompt: (_name, _instructions, _language, prompts, finish) => {
        if (prompts.some(({ echo }) => !echo)) this.#dropPasswords();
        finish(prompts.map(({ echo }) => (echo ? '' : password)));
      },
    };
    const methods = [
      ...(enabled('kbdinteractiveauthentication', true) ? [interactive] : []),
      ...(enabled('passwordauthentication', true) ? [{ type: 'password', username, password } as const] : []),
    ];
    return methods.map((method) => ({ method: method.type, make: () => method }));
  }
}

function describeKey(path: string, file: KeyFile, named: boolean): string[] {
  if (file.state === 'unusable') return [`The key ${path} was not used: ${file.reason}.`];
  if (file.state === 'absent') return named ? [`The key ${path} does not exist.`] : [];
  return existsSync(`${path}-cert.pub`) ? [`The certificate ${path}-cert.pub needs OpenSSH's client.`] : [];
}

function agentLimitedTo(identityFiles: readonly string[], socket: string): BaseAgent {
  const wanted = identityFiles.map(publicKeyOf);
  const agent = new ssh2.OpenSSHAgent(socket);
  const list = agent.getIdentities.bind(agent);
  const isWanted = (key: ParsedKey): boolean => wanted.some((blob) => blob?.equals(key.getPublicSSH()));
  agent.getIdentities = (done) =>
    list((error, keys) => done(error, (keys as ParsedKey[] | undefined)?.filter(isWanted)));
  return agent;
}
