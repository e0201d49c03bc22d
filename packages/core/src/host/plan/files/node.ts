import type { UnknownCause } from '../../../values/index.js';
import type { FileStat } from '../../files/index.js';
import type { PlannedContent } from './content.js';

/** Why the plan is not sure of a file: of its content and attributes, or even of whether it exists. */
export interface Doubt {
  readonly cause: UnknownCause;
  readonly isOfExistence: boolean;
}

interface Entry {
  /** How many steps of unseen work came before the plan made or removed it. Those cannot affect it. */
  since: number;
  doubt: Doubt | undefined;
}

/** A file, directory or link as the run would have left it so far. Hard links share one node. */
export interface FileNode extends Entry {
  stat: FileStat;
  readonly target: string | undefined;
  /** Its path and its state on the real host, unless the plan made it. */
  readonly real: { readonly path: string; readonly stat: FileStat } | undefined;
  /** Undefined while it is that of the real file. */
  content: PlannedContent | undefined;
  /** The entries of a directory that have been read or planned. */
  readonly children: Map<string, FileNode | Removed>;
  /** Whether `children` has all of them. */
  isListed: boolean;
  /** The arguments of each planned `chattr`. */
  readonly flagChanges: string[];
  /** A task has set its modification time, which is otherwise no change of its own. */
  hasSetTime: boolean;
  isPlanned: boolean;
  /** Something at any depth below it is planned. */
  holdsPlanned: boolean;
}

/** Stands in a directory for an entry that the run would have removed. */
export interface Removed extends Entry {
  readonly stat?: undefined;
}

export function newNode(
  stat: FileStat,
  { target, realPath }: { readonly target?: string | undefined; readonly realPath?: string },
): FileNode {
  const isNew = realPath === undefined;
  return {
    stat,
    target,
    real: isNew ? undefined : { path: realPath, stat },
    content: undefined,
    children: new Map(),
    isListed: isNew,
    flagChanges: [],
    hasSetTime: false,
    isPlanned: isNew,
    holdsPlanned: false,
    since: 0,
    doubt: undefined,
  };
}

/** The user that a task acts as. */
export interface Actor {
  readonly uid: number;
  readonly gid: number;
  readonly groups: readonly number[];
  readonly umask: number;
  readonly cwd: string;
  /** The user exists only in the plan, so the real host cannot tell what it may do. */
  readonly isPlanned: boolean;
}

export const SETGID = 0o2000;
const STICKY = 0o1000;
const RIGHT_BITS = { read: 4, write: 2, execute: 1 };

/** Judges by the mode alone, as the kernel does where there is no access control list. */
export function permits({ kind, mode, uid, gid }: FileStat, actor: Actor, right: keyof typeof RIGHT_BITS): boolean {
  if (actor.uid === 0) return right !== 'execute' || kind === 'directory' || (mode & 0o111) !== 0;
  const shift = uid === actor.uid ? 6 : actor.groups.includes(gid) ? 3 : 0;
  return ((mode >> shift) & RIGHT_BITS[right]) !== 0;
}

/** In a sticky directory such as /tmp, only its owner or the entry's may remove or replace an entry. */
export function mayUnlink(folder: FileStat, entry: FileStat, { uid }: Actor): boolean {
  return (folder.mode & STICKY) === 0 || [0, folder.uid, entry.uid].includes(uid);
}

/** The rule of `fs.protected_hardlinks`, which every current distribution turns on. */
export function mayLink(file: FileStat, actor: Actor): boolean {
  if (actor.uid === 0 || actor.uid === file.uid) return true;
  const isPrivileged = (file.mode & 0o4000) !== 0 || (file.mode & 0o2010) === 0o2010;
  return file.kind === 'file' && !isPrivileged && permits(file, actor, 'read') && permits(file, actor, 'write');
}

export function mayList(folder: FileStat, actor: Actor): boolean {
  return permits(folder, actor, 'read') && permits(folder, actor, 'execute');
}

/** The letters that `lsattr` shows after these arguments of `chattr`. */
export function withFlagChanges(flags: string, changes: readonly string[]): string {
  return changes.reduce((current, change) => {
    const letters = [...change.slice(1)];
    const others = Array.from(current).filter((letter) => !letters.includes(letter));
    if (change.startsWith('=')) return letters.join('');
    return [...(change.startsWith('+') ? letters : []), ...others].join('');
  }, flags);
}
