import type { UnknownCause } from '../../../values/index.js';
import { type Actor, type FileNode, permits } from './node.js';

/** Where a path leads in the planned tree. */
export interface Place {
  /** Absolute, with no link in it. */
  readonly path: string;
  readonly node: FileNode | undefined;
  /** The directories that exist above it, from the root down. */
  readonly folders: readonly FileNode[];
  /** The paths from the first one that is missing down to `path`. Empty if the node exists, or there is a fault. */
  readonly missing: readonly string[];
  readonly fault: 'below-file' | 'denied' | 'loop' | undefined;
  /** Whether the way there, or what is there, differs from the real host. */
  readonly isPlanned: boolean;
  /** Unseen work before this step cannot affect the place. */
  readonly since: number;
  readonly doubt: UnknownCause | undefined;
  /** Why it is not even sure whether something is there. */
  readonly doubtOfExistence: UnknownCause | undefined;
}

/** The entries that must be read from the real host before the walk can go on: `names`, one inside the other. */
export interface Unread {
  readonly folder: FileNode;
  readonly folderPath: string;
  readonly names: readonly string[];
}

export interface Walk {
  readonly root: FileNode;
  readonly actor: Actor;
  /** Whether the last component is followed if it is a link. */
  readonly follow: boolean;
  isKnownAbsent(path: string): boolean;
}

/** Linux's limit. */
const MOST_LINKS = 40;

/** Resolves a path as the kernel would. */
export function walk(path: string, { root, actor, follow, isKnownAbsent }: Walk): Place | Unread {
  const rest = componentsOf(path.startsWith('/') ? path : `${actor.cwd}/${path}`);
  let [folders, names] = [[root], [] as string[]];
  let [links, since, isPlanned] = [0, 0, false];
  let doubt: UnknownCause | undefined;
  const pathTo = (...below: string[]): string => `/${[...names, ...below].join('/')}`;

  function end(below: string[], found: Partial<Place>): Place {
    const { node } = found;
    const place = { path: pathTo(...below), node, folders, missing: [], fault: undefined, since };
    return {
      ...place,
      isPlanned: isPlanned || (node?.holdsPlanned ?? false),
      doubt: node?.doubt?.cause ?? doubt,
      doubtOfExistence: doubt,
      ...found,
    };
  }

  for (let name = rest.shift(); name !== undefined; name = rest.shift()) {
    const folder = folders.at(-1) ?? root;
    const below = [name, ...rest].filter((next) => next !== '.');
    if (!permits(folder.stat, actor, 'execute')) return end(below, { fault: 'denied' });
    if (name === '..' && names.length > 0) [folders, names] = [folders.slice(0, -1), names.slice(0, -1)];
    if (name === '.' || name === '..') continue;
    const child = folder.children.get(name);
    if (child === undefined && !folder.isListed && !isKnownAbsent(pathTo(name))) {
      const ahead = below.includes('..') ? below.slice(0, below.indexOf('..')) : below;
      return { folder, folderPath: pathTo(), names: ahead };
    }
    since = Math.max(since, child?.since ?? 0);
    isPlanned ||= child !== undefined && (child.stat === undefined || child.isPlanned);
    if (child?.doubt?.isOfExistence || child?.stat?.kind === 'link') doubt ??= child.doubt?.cause;
    if (child?.stat === undefined)
      return end(below, { missing: below.map((_, at) => pathTo(...below.slice(0, at + 1))) });
    if (child.target !== undefined && (follow || rest.length > 0)) {
      if (++links > MOST_LINKS) return end(below, { fault: 'loop' });
      if (child.target.startsWith('/')) [folders, names] = [[root], []];
      rest.unshift(...componentsOf(child.target));
      since = 0;
    } else if (child.stat.kind === 'directory')
      [folders, names] = [
        [...folders, child],
        [...names, name],
      ];
    else return end(below, rest.length > 0 ? { fault: 'below-file' } : { node: child });
  }
  return end([], { node: folders.at(-1), folders: folders.slice(0, -1) });
}

/** A last slash demands a directory, as a last `.` does. */
function componentsOf(path: string): string[] {
  return [...path.split('/').filter((name) => name !== ''), ...(path.endsWith('/') ? ['.'] : [])];
}
