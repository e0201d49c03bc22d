import type { FileAccess } from './access.js';
import { replaceEntry } from './edits.js';
import { type FileNode, mayList } from './node.js';
import { FAULTS, forAll, NEEDS_BECOME, placeOf, refusal, writablePlace } from './refusals.js';

export async function remove(access: FileAccess, path: string): Promise<void> {
  const { node, path: realPath } = await placeOf(access, path, false);
  if (node === undefined) return;
  if (node.stat.kind === 'directory' && access.actor.uid !== 0) await empty(access, realPath, node);
  await replaceEntry(access, (await writablePlace(access, realPath, 'remove')).place, undefined);
}

/** A user other than root may get rid of only a part of what a directory holds. */
async function empty(access: FileAccess, path: string, folder: FileNode): Promise<void> {
  await access.findings.machine.files.list(access.files, folder, undefined);
  const names = [...folder.children].flatMap(([name, { stat }]) => (stat === undefined ? [] : name));
  if (!folder.isListed || (names.length > 0 && !mayList(folder.stat, access.actor)))
    throw refusal('remove', path, FAULTS.denied, NEEDS_BECOME);
  await forAll(names, (name) => remove(access, `${path}/${name}`));
}

export async function isEmptyFolder(access: FileAccess, path: string): Promise<boolean> {
  const { node } = await placeOf(access, path, false);
  if (node?.stat.kind !== 'directory') return false;
  await access.findings.machine.files.list(access.files, node, 1);
  return [...node.children.values()].every(({ stat }) => stat === undefined);
}
