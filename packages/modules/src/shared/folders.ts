import { posix } from 'node:path';
import type { Change, FileStat } from '@tsible/core/module';
import type { AttributePlan, WantedAttributes } from './attributes.js';

export interface FolderPlan {
  readonly changes: Change[];
  /** Of the outermost folder, which the others inherit from. */
  readonly attributes: AttributePlan | undefined;
}

/** Creates each folder, outermost first, with the wanted attributes. `ancestor` is the folder that holds the first. */
export function planFolders(
  paths: readonly string[],
  wanted: WantedAttributes,
  ancestor: FileStat | undefined,
): FolderPlan {
  const changes: Change[] = [];
  let parent: Pick<FileStat, 'mode' | 'gid'> | undefined = ancestor;
  let attributes: AttributePlan | undefined;
  for (const path of paths) {
    const fresh = wanted.fresh('directory', parent);
    const plan = wanted.plan(fresh);
    attributes ??= plan;
    // No rerun looks at a parent again, so a shell that dies must not leave one without its attributes.
    const atOnce = path === paths.at(-1) ? undefined : plan.all;
    changes.push(
      { kind: 'make-folder', path, attributes: atOnce },
      { kind: 'set', paths: [path], attributes: plan.all },
    );
    parent = { mode: plan.all.mode ?? fresh.mode, gid: plan.all.gid ?? fresh.gid };
  }
  return { changes, attributes };
}

/** Joins a folder and a name as written, without tidying either. */
export function joinPath(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

/** The folders that a relative path passes through. */
export function foldersAbove(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === '.' ? [] : [...foldersAbove(parent), parent];
}
