import { posix } from 'node:path';
import type { Repository } from './repository.js';

export interface CloneState {
  readonly head: string;
  /** A tracked file differs from its commit. */
  readonly isModified: boolean;
  /** The remote's URL, or its name if the clone has no such remote. */
  readonly url: string;
  /** What `version: HEAD` follows: the branch that is checked out, or else the remote's default. */
  readonly branch: string | undefined;
  readonly gitFolder: string;
}

export async function hasClone({ context: { host, params }, dest }: Repository): Promise<boolean> {
  const { existing } = await host.files.inspect([], { exists: [`${dest}/${params.bare ? 'config' : '.git'}`] });
  return existing.size > 0;
}

export async function readState(repository: Repository): Promise<CloneState> {
  const { remote } = repository.context.params;
  const results = await repository.query([
    ['rev-parse', '--git-dir', 'HEAD'],
    ['status', '--porcelain', '--untracked-files=no'],
    ['config', '--get', `remote.${remote}.url`],
    ['symbolic-ref', '-q', 'HEAD'],
    ['symbolic-ref', '-q', `refs/remotes/${remote}/HEAD`],
  ]);
  // A clone with no commit yet still has a folder, which is printed first.
  if (results[0]?.stdout === '') repository.check(results[0], `Failed to read the repository in ${repository.dest}`);
  const [location = '', status, url, own, remotes] = results.map(({ stdout }) => stdout.replace(/\n$/, ''));
  const cut = location.lastIndexOf('\n');
  return {
    head: location.slice(cut + 1),
    isModified: status !== '',
    url: url || remote,
    branch: own?.slice('refs/heads/'.length) || remotes?.slice(`refs/remotes/${remote}/`.length) || undefined,
    gitFolder: posix.resolve(repository.dest, location.slice(0, cut)),
  };
}
