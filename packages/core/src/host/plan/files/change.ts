// Applies a module's changes to the planned tree, and refuses what the real host would refuse.
import { posix } from 'node:path';
import type { Attributes, Change, ChangeOutcome, Install } from '../../files/index.js';
import { ModuleError } from '../../module-error.js';
import { type FileAccess, withNames } from './access.js';
import { withAttributes } from './attributes.js';
import type { PlannedContent } from './content.js';
import { mayGetFolders } from './doubts.js';
import { freshNode, replaceEntry, updateEntry } from './edits.js';
import { type FileNode, permits } from './node.js';
import type { Place } from './walk.js';

const FAULTS = {
  'below-file': 'Not a directory',
  denied: 'Permission denied',
  loop: 'Too many levels of symbolic links',
  missing: 'No such file or directory',
};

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

function placeOf(access: FileAccess, path: string, follow: boolean): Promise<Place> {
  return access.findings.machine.files.place(access, path, follow);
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
      for (const path of change.paths) await setAttributes(access, path, change.attributes);
  }
}

async function install(access: FileAccess, { path, content, replaces, attributes, validate }: Install): Promise<void> {
  const { findings, actor } = access;
  const { place, parent } = await writablePlace(access, path, 'write');
  if (place.node?.stat.kind === 'directory') throw refusal('write', path, 'Is a directory');
  const node = freshNode(access, parent, 'file');
  const source = 'copyOf' in content ? await sourceOf(access, content.copyOf) : undefined;
  node.content = 'copyOf' in content ? source?.content : await findings.machine.contents.keep(content);
  const inherited = replaces && (actor.uid === 0 ? { uid: replaces.uid, gid: replaces.gid } : {});
  const times = source && 'copyOf' in content && content.keepsTimes ? source.times : {};
  const stat = { ...node.stat, ...inherited, ...times, label: replaces?.label, size: node.content?.size ?? 0 };
  node.stat = withAttributes(stat, attributes, actor);
  node.flagChanges.push(...(attributes.flags ?? []));
  await replaceEntry(access, place, node);
  if (source?.doubt) node.doubt = source.doubt;
  if (findings.mayExist.get(place.path)?.isCompared) findings.mayExist.delete(place.path);
  if (validate) findings.noteAssumption('The validate command must accept the file.');
}

async function sourceOf(
  access: FileAccess,
  path: string,
): Promise<Pick<FileNode, 'doubt'> & { content: PlannedContent; times: { atime: number; mtime: number } }> {
  const { node } = await placeOf(access, path, true);
  const content =
    node?.content ?? (node?.real && (await access.findings.machine.contents.ofHostFile(access.files, node.real.path)));
  if (node === undefined || content === undefined) throw refusal('read', path, FAULTS.missing);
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
  const node = hard ? (await placeOf(access, target, false)).node : freshNode(access, parent, 'link', target);
  if (node === undefined || target === '') throw refusal(verb, path, FAULTS.missing);
  if (node.stat.kind === 'directory') throw refusal(verb, path, 'hard link not allowed for directory');
  if (hard) node.stat = { ...node.stat, links: node.stat.links + 1 };
  node.isPlanned = true;
  await replaceEntry(access, place, node);
}

async function remove(access: FileAccess, path: string): Promise<void> {
  if ((await placeOf(access, path, false)).node === undefined) return;
  await replaceEntry(access, (await writablePlace(access, path, 'remove')).place, undefined);
}

async function isEmptyFolder(access: FileAccess, path: string): Promise<boolean> {
  const { node } = await placeOf(access, path, false);
  if (node?.stat.kind !== 'directory') return false;
  await access.findings.machine.files.list(access.files, node, 1);
  return [...node.children.values()].every(({ stat }) => stat === undefined);
}

async function setAttributes(access: FileAccess, path: string, attributes: Attributes): Promise<void> {
  const { flags = [], label = {}, ...plain } = attributes;
  if ([...flags, ...Object.values(label), ...Object.values(plain)].every((value) => value === undefined)) return;
  const place = await placeOf(access, path, false);
  const { node } = place;
  if (node === undefined)
    throw new ModuleError('file-attributes-failed', `Could not set attributes: ${FAULTS.missing}`);
  await updateEntry(access, place, node, withAttributes(node.stat, attributes, access.actor));
  node.flagChanges.push(...flags);
  if (attributes.mtime !== undefined) node.hasSetTime = true;
}

/** The place of an entry in a directory that the task's user may change. */
async function writablePlace(
  access: FileAccess,
  path: string,
  verb: string,
): Promise<{ place: Place; parent: FileNode }> {
  let place = await placeOf(access, path, false);
  if (mayGetFolders(access.findings, place)) place = await withAssumedFolders(access, place);
  const parent = place.folders.at(-1);
  if (place.fault !== undefined) throw refusal(verb, path, FAULTS[place.fault]);
  if (place.missing.length > 1 || parent === undefined) throw refusal(verb, path, FAULTS.missing);
  if (!(await mayWrite(access, parent))) throw refusal(verb, path, FAULTS.denied, 'The task may need become.');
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

function refusal(verb: string, path: string, reason: string, hint?: string): ModuleError {
  return new ModuleError('file-change-failed', `Could not ${verb} ${path}: ${reason}`, { hint });
}
