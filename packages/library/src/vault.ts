import {
  encryptVault,
  isVault as hasVaultHeader,
  type Keyring,
  type VaultOptions as KeyringOptions,
  openKeyring,
  type Prompts,
  type VaultSecret,
} from '@tsible/core';
import { TsibleError, UsageError } from '@tsible/core/module';
import { withPublicErrors } from './boundary/errors.js';
import { VAULT_OPTIONS } from './boundary/options.js';
import { check, shape } from './boundary/shapes.js';
import { inSession } from './session/session.js';
import type { VaultOptions } from './types/options.js';

export interface OpenVaultOptions extends VaultOptions {
  /**
   * A typed password is asked for twice, and the password to encrypt with must be unambiguous when the vault is opened.
   */
  readonly forEncryption?: boolean | undefined;
}

/** Encrypts and decrypts Ansible Vault's format. `name` identifies the text in error messages. */
export interface Vault {
  /** Encrypts with the only password, or with the one that the setting `vault_encrypt_identity` names. */
  encrypt(plain: string | Uint8Array): string;
  decrypt(vaultText: string, name?: string): string;
  decryptBytes(vaultText: string, name?: string): Uint8Array;
  /** Encrypts new content with the password and the id of existing vault text. */
  encryptLike(vaultText: string, plain: string | Uint8Array): string;
}

export function isVault(content: string | Uint8Array): boolean {
  return withPublicErrors(() => hasVaultHeader(bytesOf(content, 'content')));
}

/** Gathers the passwords that the options and the settings name. Where they name none, it asks `prompts` for one. */
export function openVault(options: OpenVaultOptions = {}): Promise<Vault> {
  return inSession(options, { ...VAULT_OPTIONS, forEncryption: shape.flag }, async (session) => {
    const given = await session.begin(options);
    const keyring = await keyringOf(options.forEncryption ? { ...given, prompts: confirming(given.prompts) } : given);
    const { vaultEncryptIdentity, vaultEncryptSalt } = given.settings;
    if (options.forEncryption) choose(keyring, vaultEncryptIdentity);
    const salt = vaultEncryptSalt === undefined ? undefined : Buffer.from(vaultEncryptSalt);
    const seal = (plain: string | Uint8Array, { id, password }: VaultSecret): string =>
      encryptVault(bytesOf(plain, 'plain'), password, { id, salt });
    return {
      encrypt: (plain) => withPublicErrors(() => seal(plain, choose(keyring, vaultEncryptIdentity))),
      decrypt: (vaultText, name) => withPublicErrors(() => open(keyring, vaultText, name).plain.toString()),
      decryptBytes: (vaultText, name) => withPublicErrors(() => open(keyring, vaultText, name).plain),
      encryptLike: (vaultText, plain) =>
        withPublicErrors(() => {
          const { secret, id = 'default' } = open(keyring, vaultText);
          return seal(plain, { ...secret, id });
        }),
    };
  });
}

/** Checks the type first, because `Buffer.from` would turn a list of strings into zeros. */
function bytesOf(content: string | Uint8Array, where: string): Buffer {
  check(content, shape.required(shape.either(shape.text, shape.bytes)), where);
  return Buffer.from(content);
}

async function keyringOf(options: KeyringOptions): Promise<Keyring> {
  const keyring = await openKeyring(options);
  return keyring.secrets.length > 0 ? keyring : openKeyring({ ...options, vaultIds: ['prompt_ask_vault_pass'] });
}

function open(keyring: Keyring, vaultText: string, name?: string): ReturnType<Keyring['open']> {
  check(vaultText, shape.required(shape.text), 'vaultText');
  const what = name === undefined ? 'the text' : `'${name}'`;
  if (isVault(vaultText)) return keyring.open(vaultText, what);
  throw new TsibleError('not-a-vault', `${name === undefined ? 'The text' : what} is not vault encrypted data.`);
}

function choose({ secrets }: Keyring, wanted: string | undefined): VaultSecret {
  const [secret, other] = secrets.filter(({ id }) => wanted === undefined || id === wanted);
  const available = secrets.map(({ id }) => id).join(', ');
  if (secret === undefined)
    throw new TsibleError('vault-id', `No password has the vault id '${wanted}'. The ids given are: ${available}.`);
  if (other === undefined || wanted !== undefined) return secret;
  throw new UsageError('vault-id', `The vault ids ${available} could each encrypt this.`, {
    hint: 'Choose one with --encrypt-vault-id, or the setting vault_encrypt_identity.',
  });
}

function confirming(prompts: Prompts): Prompts {
  return {
    ...prompts,
    async ask(question, asking) {
      const password = await prompts.ask(`New ${question}`, asking);
      if (password === (await prompts.ask(`Confirm New ${question}`, asking))) return password;
      throw new TsibleError('password-mismatch', 'The passwords do not match.');
    },
  };
}
