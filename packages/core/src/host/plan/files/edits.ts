// The few ways in which the planned tree changes. Each notes what the real host has, for the report.
import { posix } from 'node:path';
import type { FileKind, FileStat } from '../../files/index.js';
import { newAuthorship } from '../subjects.js';
import { type FileAccess, withNames } from './access.js';
import { type FileNode, newNode, SETGID } from './node.js';
import type { TouchedPath } from './tree.js';
import type { Place } from './walk.js';

/** No real file has a negative inode. */
let lastInode = 0n;

/** A new entry of `parent`, as the kernel makes it for the task's user. */
export function freshNode({ actor }: FileAccess, parent: FileNode, kind: FileKind, target?: string): FileNode {
  const inherited = parent.stat.mode & SETGID;
  const modes = { directory: (0o777 & ~actor.umask) | inherited, link: 0o777 };
  const now = Date.now() / 1000;
  const stat: FileStat = {
    ...parent.stat,
    kind,
    mode: kind === 'directory' || kind === 'link' ? modes[kind] : 0o666 & ~actor.umask,
    size: kind === 'directory' ? parent.stat.size : Buffer.byteLength(target ?? ''),
    uid: actor.uid,
    gid: inherited ? parent.stat.gid : actor.gid,
    inode: --lastInode,
    links: kind === 'directory' ? 2 : 1,
    atime: now,
    mtime: now,
    ctime: now,
  };
  return newNode(stat, { target });
}

/** Puts a node, or with undefined nothing, in the place of what is there. The directory above must exist. */
export async function replaceEntry(access: FileAccess, place: Place, node: FileNode | undefined): Promise<void> {
  const { findings } = access;
  const { machine } = findings;
  const [parent, old] = [place.folders.at(-1), place.node];
  if (parent === undefined) throw new RangeError('The root directory is never replaced.');
  if (old?.stat.kind === 'directory') await machine.files.list(access.files, old, undefined);
  const { before } = touch(access, place.path, old);
  unlink(access, place.path, old);
  const entry = node ?? { since: 0, doubt: undefined };
  if (node?.real === undefined && (node?.stat.links === 1 || node?.stat.kind !== 'file'))
    entry.since = machine.unseen.count;
  parent.children.set(posix.basename(place.path), entry);
  findings.changedFiles.set(entry, true);
  const links = parent.stat.links + folderCount(node) - folderCount(old);
  parent.stat = { ...parent.stat, links, mtime: Date.now() / 1000 };
  for (const folder of place.folders) folder.holdsPlanned = true;
  if (node === undefined) return;
  node.stat = await withNames(access, node.stat);
  if (node.stat.kind === 'file' && before?.stat.kind === 'file')
    before.content ??= await machine.contents.ofHostFile(access.files, place.path);
  if (node.stat.kind === 'file' && node.real !== undefined)
    node.content ??= await machine.contents.ofHostFile(access.files, node.real.path);
}

/** Changes the attributes of what is at a place. */
export async function updateEntry(access: FileAccess, place: Place, node: FileNode, stat: FileStat): Promise<void> {
  const { changedFiles } = access.findings;
  const { authorship } = touch(access, place.path, node);
  access.findings.machine.files.noteOtherNames(node, authorship);
  node.stat = await withNames(access, stat);
  node.isPlanned = true;
  changedFiles.set(node, changedFiles.get(node) ?? false);
  for (const folder of place.folders) folder.holdsPlanned = true;
}

function unlink(access: FileAccess, path: string, node: FileNode | undefined): void {
  if (node === undefined) return;
  touch(access, path, node);
  for (const [name, child] of node.children) if (child.stat !== undefined) unlink(access, `${path}/${name}`, child);
  if (node.stat.kind === 'directory') return;
  access.findings.machine.files.hasChangedHardLink ||= node.stat.links > 1;
  node.stat = { ...node.stat, links: node.stat.links - 1 };
  node.isPlanned = true;
}

/** A path that was not touched before still has the real host's node, if it has any. */
function touch({ findings }: FileAccess, path: string, node: FileNode | undefined): TouchedPath {
  const { touched } = findings.machine.files;
  const before = node?.real && { stat: node.real.stat, target: node.target };
  const entry = touched.get(path) ?? { before, authorship: newAuthorship() };
  touched.set(path, entry);
  findings.sign(entry.authorship);
  return entry;
}

function folderCount(node: FileNode | undefined): number {
  return node?.stat.kind === 'directory' ? 1 : 0;
}
