import { defineModule, ModuleError, type ModuleResult, type PlainObject } from '@tsible/core/module';

import { invalidOption, requireNoDash, requireNotEmpty, requireOptions } from '../shared/options.js';
import { archiveFormat, writeArchive } from './archive.js';
import { commitsAtRisk } from './local-commits.js';
import { gitParams } from './params.js';
import { planGit } from './planned.js';
import { Repository } from './repository.js';
import { type CloneState, hasClone, readState } from './state.js';
import { checkOut, cloneRepository, fetchVersion, trackVersion, updateSubmodules } from './transfer.js';
import { resolveVersion, type Version, verifySignature } from './version.js';

interface GitResult extends ModuleResult {
  readonly changed: boolean;
  readonly before: string | null;
  readonly after: string;
}

export const git = defineModule({
  name: 'ansible.builtin.git',
  mayCreateFiles: true,
  checkMode: true,
  plans: true,
  subject: { kind: 'path', option: 'dest' },
  params: gitParams,
  mutuallyExclusive: [['accept_hostkey', 'accept_newhostkey']],
  async run(context) {
    const { params, checkMode, diffMode } = context;
    const { dest, version, remote, archive } = params;
    requireNotEmpty({ repo: params.repo, version, remote });
    requireNoDash({ version, remote });
    if (!dest && params.clone) throw invalidOption('the destination directory must be specified unless clone=no');
    if (params.bare && params.separate_git_dir)
      throw invalidOption('parameters are mutually exclusive: separate_git_dir|bare');
    if (params.archive_prefix !== undefined) requireOptions('archive_prefix is given', { archive });
    if (archive) archiveFormat(archive);
    const { plan } = context.host;
    const repository = await Repository.open(plan ? { ...context, checkMode: true } : context);
    if (plan) return planGit(repository, plan, checkMode, { create, update });
    const isThere = Boolean(dest) && (await hasClone(repository));
    const outcome = await (isThere ? update(repository) : create(repository));
    const archived =
      archive && (isThere || params.clone) ? checkMode || (await writeArchive(repository, archive)) : false;
    const diff = diffMode && outcome.changed ? await diffOf(repository, outcome) : undefined;
    return { ...outcome, changed: outcome.changed || archived, diff };
  },
});

async function create(repository: Repository): Promise<GitResult> {
  const { params, checkMode } = repository.context;
  const version = await resolveVersion(repository, params.version, true);
  if (checkMode || !params.clone) return { changed: true, before: null, after: version.commit ?? version.name };
  await cloneRepository(repository, version);
  return { ...(await updateWorkingTree(repository, version)), changed: true, before: null };
}

async function update(repository: Repository): Promise<GitResult> {
  const { params, checkMode } = repository.context;
  const state = await readState(repository);
  const { head: before, isModified } = state;
  const moved = await moveGitFolder(repository, state);
  if (!params.update) return { changed: moved !== undefined, ...moved, before, after: before };
  const modified = `Local modifications exist in the destination: ${repository.dest}`;
  if (isModified && !params.force)
    throw new ModuleError('git-modified', `${modified} (force=no).`, { result: { before } });
  const isElsewhere = plainUrl(state.url) !== plainUrl(repository.storedUrl);
  const keys = { ...moved, before, remote_url_changed: isElsewhere, msg: isModified ? modified : undefined };
  const differs = isModified || isElsewhere || moved !== undefined;
  const version = await resolveVersion(
    repository,
    params.version === 'HEAD' ? (state.branch ?? 'HEAD') : params.version,
    false,
  );
  if (!params.force && !params.bare) await refuseToDropCommits(repository, state, version);
  if (checkMode) {
    const after = version.commit ?? (before.startsWith(version.name) ? before : version.name);
    return { ...keys, after, changed: differs || after !== before };
  }
  const verb = state.url === params.remote ? 'add' : 'set-url';
  if (isElsewhere) {
    await repository.git(['remote', verb, '--', params.remote, repository.url], 'Failed to set a new url');
    await repository.storeCredentials();
  }
  await fetchVersion(repository, version);
  const settled = await updateWorkingTree(repository, version);
  return { ...keys, ...settled, changed: differs || settled.after !== before || settled.submodules_changed === true };
}

async function refuseToDropCommits(repository: Repository, state: CloneState, version: Version): Promise<void> {
  const commits = await commitsAtRisk(repository, state, version);
  if (commits.length === 0) return;
  const names = commits
    .slice(0, 5)
    .map((commit) => commit.slice(0, 12))
    .join(', ');
  throw new ModuleError(
    'git-modified',
    `Local commits exist in the destination: ${repository.dest} (force=no): ${names}`,
    {
      hint: 'Push them or put them on a branch of their own, or set force to drop them.',
      result: { before: state.head },
    },
  );
}

/** Brings the working tree to what has been fetched. A commit whose signature is refused is not checked out. */
async function updateWorkingTree(
  repository: Repository,
  version: Version,
): Promise<{ after: string; submodules_changed: true | undefined }> {
  const { bare, recursive, verify_commit } = repository.context.params;
  const revision = bare ? version.name : await trackVersion(repository, version);
  if (verify_commit) await verifySignature(repository, version, revision);
  if (!bare) await checkOut(repository, version, revision);
  const moved = !bare && recursive && (await updateSubmodules(repository));
  return { after: await repository.head(), submodules_changed: moved || undefined };
}

async function moveGitFolder(repository: Repository, { gitFolder }: CloneState): Promise<PlainObject | undefined> {
  const { params, checkMode, host } = repository.context;
  if (!params.separate_git_dir) return undefined;
  const path = repository.absolute(params.separate_git_dir);
  const [wanted] = (await host.files.inspect([{ path, resolve: 'any' }])).files;
  if (wanted.realPath === gitFolder) return undefined;
  if (wanted.stat) throw new ModuleError('file-exists', `Separate-git-dir path ${path} already exists.`);
  if (!checkMode) await repository.git(['init', '--separate-git-dir', path], 'Failed to move the git folder');
  return { git_dir_before: gitFolder, git_dir_now: path };
}

function plainUrl(url: string): string {
  return url.replace(/^file:\/\//, '').replace(/\/+$/, '');
}

async function diffOf(repository: Repository, { before, after }: GitResult): Promise<PlainObject | undefined> {
  if (before === null) return { prepared: `>> Newly checked out ${after}` };
  if (before === after) return undefined;
  const { checkMode, params } = repository.context;
  // This fetch downloads only objects, and updates no ref.
  const fetch = ['fetch', '--no-tags', '--refmap=', '--', repository.url, after];
  const shown = (
    await repository.query([...(checkMode && !params.depth ? [fetch] : []), ['diff', before, after, '--']])
  ).at(-1);
  return { prepared: shown?.rc === 0 ? shown.stdout : `>> Failed to get proper diff between ${before} and ${after}` };
}
