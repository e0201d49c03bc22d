import { posix } from 'node:path';
import { type Change, type ChangeOutcome, type FileStat, type Host, ModuleError } from '@tsible/core/module';
import type { AttributePlan, WantedAttributes } from './attributes.js';

export interface FolderPlan {
  readonly changes: Change[];
  /** The attribute plan of the outermost directory, which the others inherit from. */
  readonly attributes: AttributePlan | undefined;
}

/** Creates each folder, outermost first, with the wanted attributes. `ancestor` is the folder that holds the first. */
export function planFolders(
  paths: readonly string[],
  wanted: WantedAttributes,
  ancestor: Pick<FileStat, 'mode' | 'gid'> | undefined,
): FolderPlan {
  const changes: Change[] = [];
  let parent = ancestor;
  let attributes: AttributePlan | undefined;
  for (const path of paths) {
    const fresh = wanted.fresh('directory', parent);
    const plan = wanted.plan(fresh);
    attributes ??= plan;
    // A rerun does not check parents again, so each is created together with its attributes, in case the shell dies in
    // between.
    const atOnce = path === paths.at(-1) ? undefined : plan.all;
    changes.push(
      { kind: 'make-folder', path, attributes: atOnce },
      { kind: 'set', paths: [path], attributes: plan.all },
    );
    parent = { mode: plan.all.mode ?? fresh.mode, gid: plan.all.gid ?? fresh.gid };
  }
  return { changes, attributes };
}

/** Like `files.change`, but a failure removes the empty files and directories that the changes created. */
export async function changeOrCleanUp(
  host: Host,
  changes: readonly Change[],
  describe?: string,
): Promise<ChangeOutcome> {
  try {
    return await host.files.change(changes, describe);
  } catch (error) {
    if (!(error instanceof ModuleError)) throw error;
    const pathsOf = (kind: 'make-file' | 'make-folder'): string[] =>
      changes.flatMap((change) => (change.kind === kind ? change.path : []));
    const files = error.code === 'file-attributes-failed' ? pathsOf('make-file') : [];
    const folders = pathsOf('make-folder').reverse();
    if (files.length + folders.length > 0) await host.files.change([{ kind: 'remove-listed', files, folders }]);
    throw error;
  }
}

/** Joins a directory and a name without normalising either. */
export function joinPath(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

/** The folders that a relative path passes through. */
export function foldersAbove(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [...foldersAbove(parent), parent];
}
