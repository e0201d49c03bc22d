import type { Attributes, FileStat, LabelParts } from '../../files/index.js';
import { ModuleError } from '../../module-error.js';
import { type Actor, permits, SETGID } from './node.js';

/** What `chown`, `chmod`, `chcon` and `touch` leave, in that order. It throws where they would refuse. */
export function withAttributes(stat: FileStat, attributes: Attributes, actor: Actor): FileStat {
  const { uid = stat.uid, gid = stat.gid, mode, label, atime = stat.atime, mtime = stat.mtime } = attributes;
  const isChowned = attributes.uid !== undefined || attributes.gid !== undefined;
  const isTimed = attributes.atime !== undefined || attributes.mtime !== undefined;
  // Whoever may write a file may set both of its times to now.
  const mayTouch = atime === 'now' && mtime === 'now' && permits(stat, actor, 'write');
  const needsOwner = isChowned || mode !== undefined || (isTimed && !mayTouch);
  const isGivenAway = uid !== stat.uid || (gid !== stat.gid && !actor.groups.includes(gid));
  if (actor.uid !== 0 && needsOwner && (stat.uid !== actor.uid || isGivenAway))
    throw new ModuleError('file-attributes-failed', 'Could not set attributes: Operation not permitted', {
      hint: 'The task may need become.',
    });
  const lostBits = isChowned && stat.kind === 'file' ? ((stat.mode & 0o010) === 0 ? 0o4000 : 0o6000) : 0;
  const deniedBits = actor.uid === 0 || actor.groups.includes(gid) ? 0 : SETGID;
  const timeOf = (time: number | 'now'): number => (time === 'now' ? Date.now() / 1000 : time);
  return {
    ...stat,
    uid,
    gid,
    mode: stat.kind === 'link' ? stat.mode : mode === undefined ? stat.mode & ~lostBits : mode & ~deniedBits,
    label: label && stat.label ? withParts(stat.label, label) : stat.label,
    atime: timeOf(atime),
    mtime: timeOf(mtime),
  };
}

function withParts(label: string, { user, role, type, range }: LabelParts): string {
  const [oldUser, oldRole, oldType, ...oldRange] = label.split(':');
  return [user ?? oldUser, role ?? oldRole, type ?? oldType, ...(range === undefined ? oldRange : [range])].join(':');
}

/** One program sets each of these on all paths, and the next runs only if it has succeeded for all. */
export function stagesOf({ uid, gid, mode, label = {}, atime, mtime, flags = [] }: Attributes): Attributes[] {
  const isGiven = (...values: unknown[]): boolean => values.some((value) => value !== undefined);
  return [
    ...(isGiven(uid, gid) ? [{ uid, gid }] : []),
    ...(isGiven(mode) ? [{ mode }] : []),
    ...(isGiven(...Object.values(label)) ? [{ label }] : []),
    ...(isGiven(atime, mtime) ? [{ atime, mtime }] : []),
    ...(flags.length > 0 ? [{ flags }] : []),
  ];
}
