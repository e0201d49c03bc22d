import { Keyring, readVaultSecret, type VaultSecret } from '../../files/index.js';
import type { ProjectOptions } from './options.js';
import { askPassword } from './passwords.js';

export type VaultOptions = Pick<
  ProjectOptions,
  'cwd' | 'env' | 'settings' | 'signal' | 'prompts' | 'vaultIds' | 'vaultSecrets' | 'secrets'
>;

/** The vault passwords that the options and the settings name. */
export async function openKeyring(options: VaultOptions): Promise<Keyring> {
  const { settings, vaultIds = [] } = options;
  const identities = [
    ...settings.vaultIdentityList,
    ...vaultIds,
    ...(settings.vaultPasswordFile === undefined ? [] : [`${settings.vaultIdentity}@${settings.vaultPasswordFile}`]),
    ...(settings.askVaultPass ? ['prompt_ask_vault_pass'] : []),
  ];
  const secrets = [...(options.vaultSecrets ?? [])];
  for (const identity of new Set(identities)) secrets.push(await readSecret(identity, options));
  for (const { password } of secrets) options.secrets.add(password);
  return new Keyring(secrets, settings.vaultIdMatch);
}

function readSecret(identity: string, { cwd, env, signal, settings, prompts }: VaultOptions): Promise<VaultSecret> {
  const ask = (id: string | undefined): Promise<string> =>
    askPassword(prompts, id === undefined ? 'Vault password: ' : `Vault password (${id}): `);
  return readVaultSecret(identity, { cwd, env, signal, ask, defaultId: settings.vaultIdentity });
}
