import { createHash } from 'node:crypto';
import ssh2, { type AnyAuthMethod, type BaseAgent, type ParsedKey, type SignCallback } from 'ssh2';
import { reasonOf } from '../../errors/index.js';
import type { SshConfig } from './config.js';
import { type Keyring, publicKeyOf } from './keyring.js';

/** A private key in a file, or the public half of one in the agent. */
interface Identity {
  readonly key: ParsedKey;
  readonly agent?: BaseAgent;
  readonly path?: string;
}

/** Offers each of the user's keys once, since a server counts every refusal towards `MaxAuthTries`. */
export class KeyOffers {
  /** Explanations for the key sources that supplied no key. */
  readonly notes: string[] = [];
  /** The agent signs only for a key that the server has accepted. */
  hasAgentSigned = false;
  #last: Identity | undefined;
  readonly #offered: Identity[] = [];

  constructor(
    private readonly config: SshConfig,
    private readonly keyring: Keyring,
  ) {}

  /** The key of the last attempt, with its fingerprint as `ssh-keygen -l` prints it. */
  get lastOffer(): string {
    if (this.#last === undefined) return 'no key';
    const { key, path } = this.#last;
    const fingerprint = createHash('sha256').update(key.getPublicSSH()).digest('base64').replace(/=+$/, '');
    return `the key ${path ?? 'of the agent'} (${key.type} SHA256:${fingerprint})`;
  }

  /** Files that the user named go before the agent's keys. The default files go after them, as in OpenSSH. */
  async *unlocked(): AsyncGenerator<AnyAuthMethod> {
    const files = this.#paths('ready').flatMap((path) => {
      const file = this.keyring.read(path);
      return file.state === 'ready' ? { key: file.key, path } : [];
    });
    if (this.config.namesIdentities) yield* this.#offer(files);
    yield* this.#offer(await this.#inAgent());
    yield* this.#offer(files);
  }

  /** The attempts for when all else has failed: RSA keys with SHA-512, and keys that need a passphrase. */
  async *lastResorts(): AsyncGenerator<AnyAuthMethod> {
    for (const identity of this.#offered) if (identity.key.type === 'ssh-rsa') yield this.#method(identity, 'sha512');
    for (const path of this.config.enabled('batchmode') ? [] : this.#paths('locked')) {
      const file = await this.keyring.unlock(path);
      if (file.state === 'ready') yield* this.#offer([{ key: file.key, path }]);
    }
  }

  /** A key that another login has unlocked in the meantime is included in both lists. */
  #paths(state: 'ready' | 'locked'): string[] {
    const states = state === 'ready' ? ['ready'] : ['ready', 'locked'];
    return this.config.identityFiles.filter((path) => states.includes(this.keyring.read(path).state));
  }

  *#offer(identities: readonly Identity[]): Generator<AnyAuthMethod> {
    for (const identity of identities) {
      const blob = identity.key.getPublicSSH();
      if (this.#offered.some(({ key }) => key.getPublicSSH().equals(blob))) continue;
      this.#offered.push(identity);
      yield this.#method(identity, undefined);
    }
  }

  async #inAgent(): Promise<Identity[]> {
    const { agent: socket, enabled, identityFiles } = this.config;
    if (socket === undefined) return [];
    const agent = new ssh2.OpenSSHAgent(socket);
    const keys = await new Promise<ParsedKey[]>((resolve) =>
      agent.getIdentities((error, found) => {
        if (error) this.notes.push(`ssh-agent: ${reasonOf(error)}.`);
        resolve((found ?? []) as ParsedKey[]);
      }),
    );
    const named = identityFiles.map(publicKeyOf);
    const isNamed = (key: ParsedKey): boolean => named.some((blob) => blob?.equals(key.getPublicSSH()));
    const others = enabled('identitiesonly') ? [] : keys.filter((key) => !isNamed(key));
    return [...keys.filter(isNamed), ...others].map((key) => ({ key, agent }));
  }

  #method(identity: Identity, hash: 'sha512' | undefined): AnyAuthMethod {
    const { key, agent } = identity;
    this.#last = identity;
    const { user: username } = this.config;
    const offered = hash === undefined ? key : withSha512(key);
    if (agent === undefined) return { type: 'publickey', username, key: offered };
    const onlyThisKey: BaseAgent = Object.assign(Object.create(agent), {
      getIdentities: (done: (error: undefined, keys: ParsedKey[]) => void) => done(undefined, [offered]),
      sign: (_key: ParsedKey, data: Buffer, options: { hash?: 'sha256' | 'sha512' }, done: SignCallback) => {
        this.hasAgentSigned = true;
        agent.sign(key, data, hash === undefined ? options : { hash }, done);
      },
    });
    return { type: 'agent', username, agent: onlyThisKey };
  }
}

/** ssh2 signs with SHA-256 whenever the server lists it, and sshd lists it even where it takes only SHA-512. */
function withSha512(key: ParsedKey): ParsedKey {
  return Object.assign(Object.create(key), { type: 'rsa-sha2-512', sign: (data: Buffer) => key.sign(data, 'sha512') });
}
