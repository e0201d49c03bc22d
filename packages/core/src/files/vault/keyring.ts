import { TsibleError } from '../../errors/index.js';
import { openEnvelope, parseEnvelope } from './cipher.js';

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
    const matching = this.secrets.filter(({ id }) => id === (envelope.id ?? 'default'));
    for (const secret of this.onlyMatchingId ? matching : new Set([...matching, ...this.secrets])) {
      const plain = openEnvelope(envelope, secret.password);
      if (plain !== undefined) return { plain, secret, id: envelope.id };
    }
    throw new TsibleError(
      'vault-password',
      `Decryption failed for ${what}: no vault password that was given opens it.`,
      {
        hint: envelope.id === undefined ? undefined : `It was encrypted under the vault id '${envelope.id}'.`,
      },
    );
  }
}
