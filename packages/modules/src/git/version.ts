import { ModuleError } from '@tsible/core/module';
import type { Repository } from './repository.js';

/** What the `version` option stands for. `other` is a commit, or a ref that `refspec` brings. */
export interface Version {
  readonly kind: 'branch' | 'tag' | 'other';
  readonly name: string;
  /** The commit that it names on the remote. */
  readonly commit: string | undefined;
}

export async function resolveVersion(repository: Repository, name: string, outside: boolean): Promise<Version> {
  const refs = await repository.remoteRefs([name], { outside });
  const [branch, tag] = [refs.get(`refs/heads/${name}`), refs.get(`refs/tags/${name}`)];
  if (branch !== undefined) return { kind: 'branch', name, commit: branch };
  return tag === undefined ? { kind: 'other', name, commit: refs.get(name) } : { kind: 'tag', name, commit: tag };
}

/** With `gpg_allowlist`, the signature must also be by one of its keys. */
export async function verifySignature(
  repository: Repository,
  { kind, name }: Version,
  revision: string,
): Promise<void> {
  const { gpg_allowlist: allowed } = repository.context.params;
  const args = [kind === 'tag' ? 'verify-tag' : 'verify-commit', '--raw', revision];
  const { stderr } = await repository.git(args, `Failed to verify GPG signature of commit/tag "${name}"`);
  // The last field names the primary key, also if a subkey signed.
  const signer = /^\[GNUPG:\] VALIDSIG .* (\w+)$/m.exec(stderr)?.[1] ?? '';
  if (allowed.length === 0 || allowed.some((key) => key.toUpperCase() === signer)) return;
  throw new ModuleError('git-signer', `The gpg_allowlist does not include the public key "${signer}" for this commit`);
}
