import {
  encryptVault,
  type Keyring,
  openKeyring,
  type Prompts,
  type Settings,
  TsibleError,
  UsageError,
  type VaultSecret,
} from '@tsible/core';
import type { Session } from '../command.js';

export type VaultSession = Session<string>;

export function existingKeyring(session: VaultSession): Promise<Keyring> {
  return keyringOf(session, session.settings, givenIds(session), session.prompts);
}

/** The one password to encrypt with. One that is typed is asked for twice. */
export async function encryptionSecret(session: VaultSession): Promise<VaultSecret> {
  return choose(await keyringOf(session, session.settings, givenIds(session), confirming(session.prompts)), session);
}

/** The password that `rekey` changes to. */
export async function newSecret(session: VaultSession): Promise<VaultSecret> {
  const { args, settings } = session;
  const ids = [...args.all('newVaultId'), ...args.all('newVaultPasswordFile')];
  const vaultIdentityList =
    args.has('encryptVaultId') || settings.vaultEncryptIdentity ? settings.vaultIdentityList : [];
  const bare = { ...settings, vaultIdentityList, vaultPasswordFile: undefined, askVaultPass: false };
  return choose(await keyringOf(session, bare, ids, confirming(session.prompts)), session);
}

export function seal(plain: Uint8Array, { id, password }: VaultSecret, { vaultEncryptSalt }: Settings): string {
  return encryptVault(plain, password, {
    id,
    salt: vaultEncryptSalt === undefined ? undefined : Buffer.from(vaultEncryptSalt),
  });
}

function givenIds({ args }: VaultSession): string[] {
  return [...args.all('vaultId'), ...args.all('vaultPasswordFile')];
}

/** Where no password is named at all, one is asked for. */
async function keyringOf(
  { signal }: VaultSession,
  settings: Settings,
  vaultIds: string[],
  prompts: Prompts,
): Promise<Keyring> {
  const options = { cwd: process.cwd(), env: process.env, signal, settings, prompts };
  const keyring = await openKeyring({ ...options, vaultIds });
  return keyring.secrets.length > 0 ? keyring : openKeyring({ ...options, vaultIds: ['prompt_ask_vault_pass'] });
}

function choose({ secrets }: Keyring, { args, settings }: VaultSession): VaultSecret {
  const wanted = args.last('encryptVaultId') ?? settings.vaultEncryptIdentity;
  const [secret, other] = secrets.filter(({ id }) => wanted === undefined || id === wanted);
  const available = secrets.map(({ id }) => id).join(', ');
  if (secret === undefined)
    throw new TsibleError('vault-id', `No password has the vault id '${wanted}'. The ids given are: ${available}.`);
  if (other === undefined || wanted !== undefined) return secret;
  throw new UsageError('vault-id', `The vault ids ${available} could each encrypt this.`, {
    hint: 'Choose one with --encrypt-vault-id.',
  });
}

function confirming(prompts: Prompts): Prompts {
  return {
    ...prompts,
    async ask(question, options) {
      const password = await prompts.ask(`New ${question}`, options);
      if (password === (await prompts.ask(`Confirm New ${question}`, options))) return password;
      throw new TsibleError('password-mismatch', 'The passwords do not match.');
    },
  };
}
