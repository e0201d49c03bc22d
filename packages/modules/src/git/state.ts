import { posix } from 'node:path';
import { ModuleError } from '@tsible/core/module';
import type { Repository } from './repository.js';

export interface CloneState {
  readonly head: string;
  /** A tracked file differs from its commit. */
  readonly isModified: boolean;
  /** The remote's URL, or its name if the clone has no such remote. */
  readonly url: string;
  /** What `version: HEAD` follows: the branch that is checked out, or else the remote's default. */
  readonly branch: string | undefined;
  readonly isDetached: boolean;
  readonly gitFolder: string;
}

export async function hasClone({ context: { host, params }, dest }: Repository): Promise<boolean> {
  const { existing } = await host.files.inspect([], { exists: [`${dest}/${params.bare ? 'config' : '.git'}`] });
  return existing.size > 0;
}

export async function readState(repository: Repository): Promise<CloneState> {
  const { remote, bare } = repository.context.params;
  const results = await repository.query([
    ['rev-parse', '--git-dir', 'HEAD'],
    ['status', '--porcelain', '--untracked-files=no'],
    ['config', '--get', `remote.${remote}.url`],
    ['symbolic-ref', '-q', 'HEAD'],
    ['symbolic-ref', '-q', `refs/remotes/${remote}/HEAD`],
    ['rev-parse', '--show-prefix'],
  ]);
  // A clone with no commit yet still prints its git directory, so empty output is a failure.
  if (results[0]?.stdout === '') repository.check(results[0], `Failed to read the repository in ${repository.dest}`);
  // If the status fails, local changes are unknown, and a checkout could discard them.
  if (!bare && results[1]) repository.check(results[1], `Failed to read the status of ${repository.dest}`);
  const [location = '', status, url, own, remotes, prefix] = results.map(({ stdout }) => stdout.replace(/\n$/, ''));
  // If the clone's `.git` is damaged, git silently uses a repository in a parent directory.
  if (prefix) throw new ModuleError('git-failed', `${repository.dest} does not hold a whole git repository.`);
  const cut = location.lastIndexOf('\n');
  return {
    head: location.slice(cut + 1),
    isModified: status !== '',
    url: url || remote,
    branch: own?.slice('refs/heads/'.length) || remotes?.slice(`refs/remotes/${remote}/`.length) || undefined,
    isDetached: !own,
    gitFolder: posix.resolve(repository.dest, location.slice(0, cut)),
  };
}
