import { TsibleError } from '../../errors/index.js';
import { deriveKey, deriveKeyInThread, type Envelope, openEnvelope, parseEnvelope } from './cipher.js';

export interface VaultSecret {
  readonly id: string;
  readonly password: string;
}

export interface Opened {
  readonly plain: Buffer;
  readonly secret: VaultSecret;
  /** The id in the vault's header, if it has one. */
  readonly id: string | undefined;
}

/** The vault passwords of a run. */
export class Keyring {
  /** Derived keys, cached by salt and password. Every host of a play tends to open the same vault. */
  readonly #keys = new Map<string, Buffer>();

  constructor(
    readonly secrets: readonly VaultSecret[] = [],
    private readonly onlyMatchingId = false,
  ) {}

  /** Tries the passwords that carry the vault's id first. `what` names the vault in messages. */
  open(text: string, what: string): Opened {
    const envelope = parseEnvelope(text);
    if (this.secrets.length === 0) {
      throw new TsibleError('vault-password', `Cannot decrypt ${what}: no vault password was given.`, {
        hint: 'Pass --ask-vault-pass, --vault-password-file or --vault-id.',
      });
    }
    for (const secret of this.#candidates(envelope)) {
      const name = nameOf(envelope, secret);
      const key = this.#keys.get(name) ?? deriveKey(secret.password, envelope.salt);
      this.#keys.set(name, key);
      const plain = openEnvelope(envelope, key);
      if (plain !== undefined) return { plain, secret, id: envelope.id };
    }
    throw new TsibleError(
      'vault-password',
      `Decryption failed for ${what}: no vault password that was given opens it.`,
      {
        hint: this.#hintFor(envelope),
      },
    );
  }

  /** Does the slow part of `open` in a thread. Any fault is left for `open` to report. */
  async prepare(text: string): Promise<void> {
    try {
      const envelope = parseEnvelope(text);
      for (const secret of this.#candidates(envelope)) {
        const name = nameOf(envelope, secret);
        const key = this.#keys.get(name) ?? (await deriveKeyInThread(secret.password, envelope.salt));
        this.#keys.set(name, key);
        if (openEnvelope(envelope, key) !== undefined) return;
      }
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
    }
  }

  #hintFor({ id }: Envelope): string | undefined {
    if (this.secrets.some(({ password }) => password.startsWith('\ufeff')))
      return 'A password file starts with a byte order mark, which counts as part of the password. Save it without one.';
    return id === undefined ? undefined : `It was encrypted under the vault id '${id}'.`;
  }

  #candidates(envelope: Envelope): Iterable<VaultSecret> {
    const matching = this.secrets.filter(({ id }) => id === (envelope.id ?? 'default'));
    return this.onlyMatchingId ? matching : new Set([...matching, ...this.secrets]);
  }
}

function nameOf({ salt }: Envelope, { password }: VaultSecret): string {
  return `${salt.toString('hex')} ${password}`;
}
