import { word } from './script.js';
import { SELINUX_IS_ON } from './stat.js';

/** Parts of an SELinux context. */
export interface LabelParts {
  readonly user?: string | undefined;
  readonly role?: string | undefined;
  readonly type?: string | undefined;
  readonly range?: string | undefined;
}

/** Attributes to set on a path itself, never on a link's target. An absent attribute is left unchanged. */
export interface Attributes {
  readonly uid?: number | undefined;
  readonly gid?: number | undefined;
  /** Not for symbolic links, which have no mode. */
  readonly mode?: number | undefined;
  /** It has no effect where SELinux is off. */
  readonly label?: LabelParts | undefined;
  /** Arguments of `chattr`, such as `+i`. */
  readonly flags?: readonly string[] | undefined;
  readonly atime?: number | 'now' | undefined;
  readonly mtime?: number | 'now' | undefined;
}

/** The commands that set the attributes on `paths`, which are shell words. `chown` clears setuid, so it comes first. */
export function attributeCommands(attributes: Attributes, paths: string): string[] {
  const { uid, gid, mode, label = {}, flags = [], atime, mtime } = attributes;
  const commands: string[] = [];
  if (uid !== undefined || gid !== undefined) {
    commands.push(`chown -h ${ownerWord(uid, gid)} ${paths}`);
  }
  // With fewer than five digits, GNU chmod leaves a folder's setgid bit on.
  if (mode !== undefined) commands.push(`chmod ${mode.toString(8).padStart(5, '0')} ${paths}`);
  const labelOptions = Object.entries({ u: label.user, r: label.role, t: label.type, l: label.range })
    .map(([letter, part]) => (part === undefined ? '' : ` -${letter} ${word(part)}`))
    .join('');
  if (labelOptions !== '') commands.push(`{ ! ${SELINUX_IS_ON} || chcon -h${labelOptions} ${paths}; }`);
  if (atime !== undefined && atime === mtime) commands.push(touch('', atime, paths));
  else {
    if (atime !== undefined) commands.push(touch('a', atime, paths));
    if (mtime !== undefined) commands.push(touch('m', mtime, paths));
  }
  if (flags.length > 0) commands.push(`chattr ${flags.map(word).join(' ')} ${paths}`);
  return commands;
}

/** `chown` first looks for an account whose name is the number. With a leading zero, it finds none. */
export function ownerWord(uid: number | undefined, gid: number | undefined): string {
  return `${uid === undefined ? '' : `0${uid}`}${gid === undefined ? '' : `:0${gid}`}`;
}

/** POSIX has no form for a fraction of a second that busybox also takes. */
function touch(which: string, time: number | 'now', paths: string): string {
  if (time === 'now') return `touch -ch${which} ${paths}`;
  const stamp = new Date(Math.floor(time) * 1000).toISOString().replace(/\D/g, '');
  const posix = `TZ=UTC0 touch -ch${which} -t ${stamp.slice(0, 12)}.${stamp.slice(12, 14)} ${paths}`;
  return Number.isInteger(time) ? posix : `{ touch -ch${which} -d @${time} ${paths} 2>/dev/null || ${posix}; }`;
}
