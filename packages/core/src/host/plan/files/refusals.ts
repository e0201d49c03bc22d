// Finds where a change would be made, or why the real host would refuse it.
import { posix } from 'node:path';
import { ModuleError } from '../../module-error.js';
import type { FileAccess } from './access.js';
import { mayGetFolders } from './doubts.js';
import { freshNode } from './edits.js';
import { type FileNode, mayUnlink, permits } from './node.js';
import type { Place } from './walk.js';

export const FAULTS = {
  'below-file': 'Not a directory',
  denied: 'Permission denied',
  loop: 'Too many levels of symbolic links',
  missing: 'No such file or directory',
};
export const NEEDS_BECOME = 'The task may need become.';

export function placeOf(access: FileAccess, path: string, follow: boolean): Promise<Place> {
  return access.findings.machine.files.place(access, path, follow);
}

/** The place of an entry in a directory that the task's user may change. */
export async function writablePlace(
  access: FileAccess,
  path: string,
  verb: string,
): Promise<{ place: Place; parent: FileNode }> {
  let place = await placeOf(access, path, false);
  if (mayGetFolders(access.findings, place)) place = await withAssumedFolders(access, place);
  const parent = place.folders.at(-1);
  if (place.fault !== undefined) throw refusal(verb, path, FAULTS[place.fault]);
  if (place.missing.length > 1 || parent === undefined) throw refusal(verb, path, FAULTS.missing);
  if (!(await mayWrite(access, parent))) throw refusal(verb, path, FAULTS.denied, NEEDS_BECOME);
  if (place.node === undefined && path.endsWith('/')) throw refusal(verb, path, FAULTS['below-file']);
  if (place.node && !mayUnlink(parent.stat, place.node.stat, access.actor))
    throw refusal(verb, path, 'Operation not permitted', NEEDS_BECOME);
  return { place, parent };
}

/** The real host is asked where it can be, since it knows of access control lists and read-only mounts. */
async function mayWrite({ files, actor, writableFolders }: FileAccess, folder: FileNode): Promise<boolean> {
  if (folder.real === undefined || folder.isPlanned || actor.isPlanned) return permits(folder.stat, actor, 'write');
  if (!writableFolders.has(folder) && (await files.inspect([{ path: folder.real.path }])).files[0].writable)
    writableFolders.add(folder);
  return writableFolders.has(folder);
}

/** Adds the directories that unseen work must have made for the task to succeed. The report does not list them. */
async function withAssumedFolders(access: FileAccess, place: Place): Promise<Place> {
  const { findings } = access;
  let parent = place.folders.at(-1);
  for (const path of place.missing.slice(0, -1)) {
    const cause = findings.machine.unseen.mayCreate(path);
    if (parent === undefined || cause === undefined) break;
    findings.noteUnknown(cause);
    const folder = freshNode(access, parent, 'directory');
    folder.doubt = { cause, isOfExistence: false };
    parent.children.set(posix.basename(path), folder);
    parent = folder;
  }
  return placeOf(access, place.path, false);
}

export function refusal(verb: string, path: string, reason: string, hint?: string): ModuleError {
  return new ModuleError('file-change-failed', `Could not ${verb} ${path}: ${reason}`, { hint });
}

/** As a program with several operands does, it goes on after a failure, and fails at the end. */
export async function forAll(paths: readonly string[], work: (path: string) => Promise<void>): Promise<void> {
  let fault: ModuleError | undefined;
  for (const path of paths)
    await work(path).catch((error: unknown) => {
      if (!(error instanceof ModuleError)) throw error;
      fault = error;
    });
  if (fault !== undefined) throw fault;
}
