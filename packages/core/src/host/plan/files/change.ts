// Applies a module's changes to the planned tree, and refuses what the real host would refuse.
import type { Attributes, Change, ChangeOutcome, FileStat, Install } from '../../files/index.js';
import { ModuleError } from '../../module-error.js';
import { type FileAccess, withNames } from './access.js';
import { stagesOf, withAttributes } from './attributes.js';
import type { PlannedContent } from './content.js';
import { freshNode, replaceEntry, updateEntry } from './edits.js';
import { type Actor, type FileNode, mayLink, permits } from './node.js';
import { FAULTS, forAll, NEEDS_BECOME, placeOf, refusal, writablePlace } from './refusals.js';
import { isEmptyFolder, remove } from './remove.js';

export async function changePlanned(
  access: FileAccess,
  changes: readonly Change[],
  describe: string | undefined,
): Promise<ChangeOutcome> {
  const { findings } = access;
  findings.identity.beforeFinding?.();
  // One round trip reads the way to every path.
  const places = await findings.machine.files.locate(access, changes.flatMap(pathsOf), false);
  // Another name of the machine may have planned the same change since this task looked.
  for (const { path } of places) findings.machine.files.touched.get(path)?.authorship.hosts.add(findings.identity.host);
  let backup: string | undefined;
  for (const change of changes) {
    if (change.kind === 'install' && change.backup) backup = (await planBackup(access, change)) ?? backup;
    await apply(access, change);
  }
  const isThere = describe !== undefined && (await placeOf(access, describe, true)).node !== undefined;
  const node = isThere ? (await placeOf(access, describe, false)).node : undefined;
  return { stat: node && (await withNames(access, node.stat)), backup, temporaryFolders: [] };
}

function pathsOf(change: Change): readonly string[] {
  if (change.kind === 'set') return change.paths;
  return change.kind === 'remove-listed' ? [...change.files, ...change.folders] : [change.path];
}

async function apply(access: FileAccess, change: Change): Promise<void> {
  switch (change.kind) {
    case 'install':
      return install(access, change);
    case 'make-folder':
      if ((await placeOf(access, change.path, true)).node?.stat.kind === 'directory') return;
      return create(access, change.path, 'directory', {});
    case 'reserve':
      return create(access, change.path, change.folder ? 'directory' : 'file', { mode: change.folder ? 0o700 : 0o600 });
    case 'make-temporary':
      return create(access, change.path, 'directory', { mode: 0o700 });
    case 'make-file': {
      const { node, path } = await placeOf(access, change.path, true);
      if (change.path.endsWith('/')) throw refusal('create', change.path, 'Is a directory');
      return node === undefined ? create(access, path, 'file', {}) : undefined;
    }
    case 'link':
      return link(access, change);
    case 'remove':
    case 'remove-temporary':
      return remove(access, change.path);
    case 'remove-empty-folder':
      if (await isEmptyFolder(access, change.path)) return remove(access, change.path);
      throw refusal('remove the directory', change.path, 'Directory not empty');
    case 'remove-listed':
      for (const path of change.files) await remove(access, path);
      for (const path of change.folders) if (await isEmptyFolder(access, path)) await remove(access, path);
      return;
    case 'set':
      for (const stage of stagesOf(change.attributes))
        await forAll(change.paths, (path) => setAttributes(access, path, stage));
  }
}

async function install(access: FileAccess, { path, content, replaces, attributes, validate }: Install): Promise<void> {
  const { findings, actor } = access;
  const { place, parent } = await writablePlace(access, path, 'write');
  if (place.node?.stat.kind === 'directory') throw refusal('write', path, 'Is a directory');
  const node = freshNode(access, parent, 'file');
  const source = 'copyOf' in content ? await sourceOf(access, content.copyOf) : undefined;
  node.content = 'copyOf' in content ? source?.content : await findings.machine.contents.keep(content);
  const inherited = replaces && inheritedOwner(replaces, actor);
  const times = source && 'copyOf' in content && content.keepsTimes ? source.times : {};
  const stat = { ...node.stat, ...inherited, ...times, label: replaces?.label, size: node.content?.size ?? 0 };
  node.stat = withAttributes(stat, attributes, actor);
  node.flagChanges.push(...(attributes.flags ?? []));
  await replaceEntry(access, place, node);
  if (source?.doubt) node.doubt = source.doubt;
  if (findings.mayExist.get(place.path)?.isCompared) findings.mayExist.delete(place.path);
  if (validate) findings.noteAssumption('The validate command must accept the file.');
}

/** A user other than root keeps only the group, and only if it is one of that user's. */
function inheritedOwner({ uid, gid }: FileStat, actor: Actor): Partial<FileStat> {
  if (actor.uid === 0) return { uid, gid };
  return actor.groups.includes(gid) ? { gid } : {};
}

async function sourceOf(
  access: FileAccess,
  path: string,
): Promise<Pick<FileNode, 'doubt'> & { content: PlannedContent; times: { atime: number; mtime: number } }> {
  const { node } = await placeOf(access, path, true);
  const content =
    node?.content ?? (node?.real && (await access.findings.machine.contents.ofHostFile(access.files, node.real.path)));
  if (node === undefined || content === undefined) throw refusal('read', path, FAULTS.missing);
  if (!permits(node.stat, access.actor, 'read') && (node.isPlanned || content.sha1 === undefined))
    throw refusal('read', path, FAULTS.denied);
  return { content, doubt: node.doubt, times: { atime: node.stat.atime, mtime: node.stat.mtime } };
}

/** The backup's name has the time in it, so the plan only notes that there is one. */
async function planBackup(access: FileAccess, { path, backupOf = path }: Install): Promise<string | undefined> {
  if ((await placeOf(access, backupOf, true)).node?.stat.kind !== 'file') return undefined;
  access.findings.noteUnknownResult('The name of a backup has the time in it.', ['backup', 'backup_file']);
  access.findings.notes.add('It keeps a backup of the old file.');
  return `${backupOf}~`;
}

async function create(
  access: FileAccess,
  path: string,
  kind: 'file' | 'directory',
  attributes: Attributes,
): Promise<void> {
  const verb = kind === 'file' ? 'create' : 'create the directory';
  const { place, parent } = await writablePlace(access, path.replace(/(?<=.)\/+$/, ''), verb);
  if (place.node !== undefined) throw refusal(verb, path, 'File exists');
  const node = freshNode(access, parent, kind);
  node.stat = withAttributes(node.stat, attributes, access.actor);
  if (kind === 'file') node.content = access.findings.machine.contents.ofBytes(Buffer.alloc(0));
  await replaceEntry(access, place, node);
}

async function link(access: FileAccess, { path, target, hard }: Extract<Change, { kind: 'link' }>): Promise<void> {
  const verb = 'create the link';
  const { place, parent } = await writablePlace(access, path, verb);
  if (place.node?.stat.kind === 'directory') throw refusal(verb, path, 'Is a directory');
  const source = hard ? await placeOf(access, target, false) : undefined;
  const node = source ? source.node : freshNode(access, parent, 'link', target);
  if (node === undefined || target === '') throw refusal(verb, path, FAULTS.missing);
  if (node.stat.kind === 'directory') throw refusal(verb, path, 'hard link not allowed for directory');
  // On an overlay file system, a file has another device than its directory.
  if (source && source.folders.at(-1)?.stat.device !== parent.stat.device)
    throw refusal(verb, path, 'Invalid cross-device link');
  if (hard && !mayLink(node.stat, access.actor)) throw refusal(verb, path, 'Operation not permitted', NEEDS_BECOME);
  if (hard) node.stat = { ...node.stat, links: node.stat.links + 1 };
  access.findings.machine.files.hasChangedHardLink ||= hard;
  node.isPlanned = true;
  await replaceEntry(access, place, node);
}

async function setAttributes(access: FileAccess, path: string, attributes: Attributes): Promise<void> {
  const place = await placeOf(access, path, false);
  const { node } = place;
  if (node === undefined)
    throw new ModuleError('file-attributes-failed', `Could not set attributes: ${FAULTS.missing}`);
  await updateEntry(access, place, node, withAttributes(node.stat, attributes, access.actor));
  node.flagChanges.push(...(attributes.flags ?? []));
  if (attributes.mtime !== undefined) node.hasSetTime = true;
}
