import type { Attributes, FileStat, LabelParts } from '../../files/index.js';
import { ModuleError } from '../../module-error.js';
import type { Actor } from './node.js';

/** What `chown`, `chmod`, `chcon` and `touch` leave, in that order. It throws where they would refuse. */
export function withAttributes(stat: FileStat, attributes: Attributes, actor: Actor): FileStat {
  const { uid = stat.uid, gid = stat.gid, mode, label, atime = stat.atime, mtime = stat.mtime } = attributes;
  const isChowned = attributes.uid !== undefined || attributes.gid !== undefined;
  const needsOwner = isChowned || mode !== undefined || typeof attributes.mtime === 'number';
  const isGivenAway = uid !== stat.uid || (gid !== stat.gid && !actor.groups.includes(gid));
  if (actor.uid !== 0 && needsOwner && (stat.uid !== actor.uid || isGivenAway))
    throw new ModuleError('file-attributes-failed', 'Could not set attributes: Operation not permitted', {
      hint: 'The task may need become.',
    });
  const lostBits = isChowned && stat.kind === 'file' ? ((stat.mode & 0o010) === 0 ? 0o4000 : 0o6000) : 0;
  const timeOf = (time: number | 'now'): number => (time === 'now' ? Date.now() / 1000 : time);
  return {
    ...stat,
    uid,
    gid,
    mode: stat.kind === 'link' ? stat.mode : (mode ?? stat.mode & ~lostBits),
    label: label && stat.label ? withParts(stat.label, label) : stat.label,
    atime: timeOf(atime),
    mtime: timeOf(mtime),
  };
}

function withParts(label: string, { user, role, type, range }: LabelParts): string {
  const [oldUser, oldRole, oldType, ...oldRange] = label.split(':');
  return [user ?? oldUser, role ?? oldRole, type ?? oldType, ...(range === undefined ? oldRange : [range])].join(':');
}
