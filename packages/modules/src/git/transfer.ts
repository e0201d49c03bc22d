import { flagsOn, flagWith } from '../shared/options.js';
import type { Repository } from './repository.js';
import type { Version } from './version.js';

const NO_DOWNLOAD = 'Failed to download remote objects and refs';

export async function cloneRepository(repository: Repository, version: Version): Promise<void> {
  const { params, warn } = repository.context;
  const { bare, remote, refspec, single_branch, separate_git_dir } = params;
  const isNamed = version.kind !== 'other';
  const depth = isNamed || version.name === 'HEAD' || refspec ? flagWith('--depth', params.depth || undefined) : [];
  if (params.depth && depth.length === 0) warn('depth is ignored, since it needs HEAD, a branch, a tag or a refspec.');
  const options = [
    ...(bare ? ['--bare'] : ['--origin', remote]),
    ...depth,
    ...flagsOn({ '--single-branch': single_branch }),
    ...(isNamed && (single_branch || depth.length > 0) ? ['--branch', version.name] : []),
    ...flagWith('--reference', params.reference),
    ...flagWith('--separate-git-dir', separate_git_dir && repository.absolute(separate_git_dir)),
  ];
  await repository.git(['clone', ...options, '--', repository.url, repository.dest], 'Failed to clone', {
    outside: true,
  });
  if (bare && remote !== 'origin')
    await repository.git(['remote', 'add', '--', remote, repository.url], 'Failed to add the remote');
  await repository.storeCredentials();
  if (refspec) await repository.git(['fetch', ...depth, '--', remote, refspec], NO_DOWNLOAD);
}

export async function fetchVersion(repository: Repository, version: Version): Promise<void> {
  const { bare, remote, refspec, depth, force } = repository.context.params;
  const own = refspec ? [refspec] : [];
  const narrow = refspec ? own : refspecsOf(version, bare ? 'heads' : `remotes/${remote}`);
  const args =
    depth && narrow.length > 0
      ? ['--depth', String(depth), '--', remote, ...narrow]
      : bare
        ? ['--', remote, '+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*', ...own]
        : ['--tags', '--', remote, ...own];
  await repository.git(['fetch', ...flagsOn({ '--force': force }), ...args], NO_DOWNLOAD);
}

function refspecsOf({ kind, name }: Version, branches: string): string[] {
  if (kind === 'other') return [];
  return [kind === 'tag' ? `+refs/tags/${name}:refs/tags/${name}` : `+refs/heads/${name}:refs/${branches}/${name}`];
}

/** Returns the clone's name for the remote's version, such as its remote-tracking branch. */
export async function trackVersion(repository: Repository, version: Version): Promise<string> {
  const { remote, depth } = repository.context.params;
  const { kind, name } = version;
  if (kind !== 'branch') return name;
  const tracking = `refs/remotes/${remote}/${name}`;
  const [followed] = await repository.query([['config', '--get-all', `remote.${remote}.fetch`]]);
  // A shallow or single-branch clone tracks only the branch that it was cloned from.
  if (!followed?.stdout.split('\n').some((line) => line.endsWith('/*') || line.endsWith(`:${tracking}`))) {
    await repository.git(['remote', 'set-branches', '--add', '--', remote, name], `Failed to checkout ${name}`);
    const refspecs = refspecsOf(version, `remotes/${remote}`);
    await repository.git(['fetch', ...flagWith('--depth', depth || undefined), '--', remote, ...refspecs], NO_DOWNLOAD);
  }
  return tracking;
}

/** A branch is reset to the remote's commit. Without `force`, git refuses to overwrite an untracked file. */
export async function checkOut(repository: Repository, { kind, name }: Version, revision: string): Promise<void> {
  const branch = kind === 'branch' ? ['-B', name] : [];
  await repository.git(
    ['checkout', ...flagsOn({ '--force': repository.context.params.force }), ...branch, revision, '--'],
    `Failed to checkout ${name}`,
  );
}

/** Returns whether any submodule changed its commit. */
export async function updateSubmodules(repository: Repository): Promise<boolean> {
  const { host, params } = repository.context;
  const { existing } = await host.files.inspect([], { exists: [`${repository.dest}/.gitmodules`] });
  if (existing.size === 0) return false;
  const failure = 'Failed to init/update submodules';
  const status = async (): Promise<string> => {
    const { stdout } = await repository.git(['submodule', 'status', '--recursive'], failure);
    return stdout.replace(/ \(.*\)$/gm, '');
  };
  const before = await status();
  if (!params.track_submodules && !/^[-+U]/m.test(before)) return false;
  await repository.git(['submodule', 'sync', '--recursive'], failure);
  const options = flagsOn({ '--remote': params.track_submodules, '--force': params.force });
  await repository.git(['submodule', 'update', '--init', '--recursive', ...options], failure);
  return (await status()) !== before;
}
