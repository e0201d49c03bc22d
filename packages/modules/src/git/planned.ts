// `git` under `--plan`. It asks the remote for its refs, and fetches nothing.
import { type HostPlan, ModuleError, type ModuleResult } from '@tsible/core/module';
import type { Repository } from './repository.js';
import { hasClone } from './state.js';

interface Checked extends ModuleResult {
  readonly changed: boolean;
  readonly after: string;
}

/** The module's two ways, in check mode. */
interface Ways {
  create(repository: Repository): Promise<Checked>;
  update(repository: Repository): Promise<Checked>;
}

export async function planGit(
  repository: Repository,
  plan: HostPlan,
  checkMode: boolean,
  ways: Ways,
): Promise<ModuleResult> {
  const { params } = repository.context;
  const { dest, url } = repository;
  const isThere = Boolean(params.dest) && (await hasClone(repository));
  const used = [...(isThere ? [dest] : []), ...(url.startsWith('file://') ? [url.slice('file://'.length)] : [])];
  plan.noteDependsOnPaths(params.update || !isThere ? used : []);
  if (!isThere && params.clone && !checkMode) await requireEmpty(repository);
  plan.noteUseOfServer();
  const outcome = await (isThere ? ways.update(repository) : ways.create(repository)).catch((error: unknown) => {
    if (!(repository.wouldLearnHostKey && error instanceof ModuleError && /Host key verif/.test(error.message)))
      throw error;
    if (isThere) plan.noteUnknown("The remote's host key is not known, and a plan does not store it.");
    plan.noteAssumption('The remote must have the version.');
    return { changed: true, after: '' };
  });
  const isRevision = isThere && params.update && !/^[0-9a-f]{4,}$/.test(outcome.after);
  if (isRevision) plan.noteUnknown(`Only a fetch can show which commit '${params.version}' is.`);
  if (!outcome.changed && params.archive) plan.noteUnknown('Only a run can show whether the archive changes.');
  if (!outcome.changed && params.update && params.recursive) await noteSubmodules(repository, plan);
  const archive = params.archive ? [repository.absolute(params.archive)] : [];
  if (outcome.changed) plan.noteUnknownResult('A plan fetches nothing.', ['after', 'submodules_changed']);
  if (!checkMode && (outcome.changed || archive.length > 0)) {
    const clone = outcome.changed && (isThere || params.clone) ? [dest] : [];
    const rewrites = [...(isThere ? clone.map((path) => `${path}/`) : []), ...archive];
    plan.noteSideEffects({ mayChangeAnything: true, creates: clone, rewrites });
  }
  return outcome;
}

async function requireEmpty({ context: { host }, dest }: Repository): Promise<void> {
  const [{ stat, isDirectory, tree }] = (await host.files.inspect([{ path: dest, tree: { depth: 1 } }])).files;
  if (stat !== undefined && (!isDirectory || tree.size > 0))
    throw new ModuleError('git-failed', `Failed to clone: ${dest} already exists and is not an empty directory.`);
}

async function noteSubmodules(repository: Repository, plan: HostPlan): Promise<void> {
  const { host, params } = repository.context;
  const { existing } = await host.files.inspect([], { exists: [`${repository.dest}/.gitmodules`] });
  if (existing.size === 0) return;
  const { stdout } = await repository.git(['submodule', 'status', '--recursive'], 'Failed to read the submodules');
  if (params.track_submodules || /^[-+U]/m.test(stdout))
    plan.noteUnknown('Only a fetch can show whether a submodule moves.');
}
