import { posix } from 'node:path';
import type { FileEntry, FileStat, Files } from '../../files/index.js';
import { ModuleError } from '../../module-error.js';
import type { Authorship } from '../subjects.js';
import type { PlannedContent } from './content.js';
import { type Actor, type FileNode, newNode } from './node.js';
import { type Place, type Unread, walk } from './walk.js';

/** A path that the run would have changed. */
export interface TouchedPath {
  /** What the real host has there. The content is read once the plan replaces it. */
  readonly before:
    | { readonly stat: FileStat; readonly target: string | undefined; content?: PlannedContent }
    | undefined;
  readonly authorship: Authorship;
}

/** How one task reads the real host. */
export interface RealFiles {
  readonly files: Files;
  readonly actor: Actor;
}

/** One machine's files as the run would have left them. What the plan has not changed is read from the host on demand. */
export class FileTree {
  /** By paths that have no link in them. */
  readonly touched = new Map<string, TouchedPath>();
  /** The names that ids have on the real host, as far as they have been seen. */
  readonly accountNames = { user: new Map<number, string | undefined>(), group: new Map<number, string | undefined>() };
  /** If so, a directory that holds nothing planned may still hold another name of a changed file. */
  hasChangedHardLink = false;
  #root: FileNode | undefined;
  /** With the uid in front, since a user who may not search a directory finds nothing in it. */
  readonly #absent = new Set<string>();
  readonly #hardLinked = new Map<string, FileNode>();
  /** The real paths of each file with several, as far as they have been read. */
  readonly #realNames = new Map<FileNode, string[]>();
  readonly #changedUnderOtherName = new Map<FileNode, Authorship>();

  /** Resolves all the paths, with one round trip for each level of links that has not been read yet. */
  async locate(real: RealFiles, paths: readonly string[], follow: boolean): Promise<Place[]> {
    const { files, actor } = real;
    const root = await this.#readRoot(files);
    const isKnownAbsent = (path: string): boolean => this.#absent.has(`${actor.uid} ${path}`);
    for (;;) {
      const ends = paths.map((path) => walk(path, { root, actor, follow, isKnownAbsent }));
      const unread = ends.filter((end) => 'names' in end);
      if (unread.length === 0) return ends.filter((end) => 'path' in end);
      await this.#read(real, unread);
    }
  }

  async place(real: RealFiles, path: string, follow: boolean): Promise<Place> {
    const [place] = await this.locate(real, [path], follow);
    if (place === undefined) throw new RangeError('Each path has a place.');
    return place;
  }

  /** Reads all entries of a directory, down to `depth`. Resolves to the reason if some could not be read. */
  async list(files: Files, folder: FileNode, depth: number | undefined): Promise<string | undefined> {
    if (folder.real === undefined || isListedTo(folder, depth)) return undefined;
    const { path } = folder.real;
    const [{ tree, treeFault }] = (await files.inspect([{ path, tree: { depth, names: true } }])).files;
    const folders = new Map([['.', folder]]);
    for (const [name, entry] of [...tree].sort(([one], [other]) => one.length - other.length)) {
      const parent = folders.get(posix.dirname(name));
      const node = parent && this.#attach(parent, posix.join(path, name), entry);
      const isInside = name.split('/').length < (depth ?? Number.POSITIVE_INFINITY);
      if (node?.stat.kind === 'directory' && node.real !== undefined && isInside) folders.set(name, node);
    }
    if (treeFault === undefined) for (const listed of folders.values()) listed.isListed = true;
    return treeFault;
  }

  /** What is planned at a path that has no link in it. It never reads the host. */
  nodeAt(path: string): FileNode | undefined {
    let node = this.#root;
    for (const name of path.split('/').filter(Boolean)) {
      const child = node?.children.get(name);
      node = child?.stat === undefined ? undefined : child;
    }
    return node;
  }

  /** New attributes hold for all of a file's names. Those that no task has read yet are noted when one does. */
  noteOtherNames(node: FileNode, authorship: Authorship): void {
    if (node.real === undefined || node.stat.kind === 'directory') return;
    if (node.stat.links === 1 && node.real.stat.links === 1) return;
    this.hasChangedHardLink = true;
    this.#changedUnderOtherName.set(node, authorship);
    const before = { stat: node.real.stat, target: node.target };
    for (const path of this.#realNames.get(node) ?? [node.real.path])
      if (!this.touched.has(path)) this.touched.set(path, { before: { ...before }, authorship });
  }

  /** Drops what was read from the real host, after something has really run there. */
  forgetHost(folder = this.#root): void {
    this.#absent.clear();
    if (folder?.real === undefined) return;
    folder.isListed = false;
    for (const [name, child] of folder.children) {
      if (child.stat === undefined) continue;
      if (child.isPlanned || child.holdsPlanned) this.forgetHost(child);
      else folder.children.delete(name);
    }
  }

  async #readRoot(files: Files): Promise<FileNode> {
    if (this.#root !== undefined) return this.#root;
    const [{ stat }] = (await files.inspect([{ path: '/' }])).files;
    if (stat === undefined) throw new ModuleError('file-unreadable', 'The root directory cannot be read.');
    this.#root ??= newNode(stat, { realPath: '/' });
    return this.#root;
  }

  async #read({ files, actor }: RealFiles, unread: readonly Unread[]): Promise<void> {
    const pathsOf = ({ folderPath, names }: Unread): string[] =>
      names.map((_, at) => posix.join(folderPath, ...names.slice(0, at + 1)));
    const { bulk } = await files.inspect([], { bulk: { paths: [...new Set(unread.flatMap(pathsOf))], names: true } });
    for (const one of unread) {
      let parent: FileNode | undefined = one.folder;
      for (const path of pathsOf(one)) {
        // What was read below a link, or below a directory that the plan has replaced, belongs elsewhere.
        if (parent?.stat.kind !== 'directory' || parent.real === undefined) break;
        const entry = bulk.get(path);
        if (entry === undefined) this.#absent.add(`${actor.uid} ${path}`);
        parent = entry && this.#attach(parent, path, entry);
      }
    }
  }

  /** Returns what the directory has under that name afterwards. An entry that is already known or planned stays. */
  #attach(parent: FileNode, path: string, { stat, target }: FileEntry): FileNode | undefined {
    const known = parent.children.get(posix.basename(path));
    if (known !== undefined) return known.stat === undefined ? undefined : known;
    this.accountNames.user.set(stat.uid, stat.owner);
    this.accountNames.group.set(stat.gid, stat.group);
    const inode = stat.kind !== 'directory' && stat.links > 1 ? `${stat.device}:${stat.inode}` : undefined;
    const node = this.#hardLinked.get(inode ?? '') ?? newNode(stat, { target, realPath: path });
    parent.children.set(posix.basename(path), node);
    if (inode === undefined) return node;
    this.#hardLinked.set(inode, node);
    this.#realNames.set(node, [...(this.#realNames.get(node) ?? []), path]);
    const authorship = this.#changedUnderOtherName.get(node);
    if (authorship !== undefined) this.noteOtherNames(node, authorship);
    return node;
  }
}

function isListedTo(folder: FileNode, depth = Number.POSITIVE_INFINITY): boolean {
  if (depth === 0) return true;
  const isDone = (child: FileNode): boolean => child.stat.kind !== 'directory' || isListedTo(child, depth - 1);
  return folder.isListed && [...folder.children.values()].every((child) => child.stat === undefined || isDone(child));
}
