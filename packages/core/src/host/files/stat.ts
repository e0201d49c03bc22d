import { ModuleError } from '../module-error.js';

export type FileKind = 'file' | 'directory' | 'link' | 'block' | 'character' | 'fifo' | 'socket';

export interface FileStat {
  readonly kind: FileKind;
  /** The twelve permission bits. */
  readonly mode: number;
  readonly size: number;
  readonly uid: number;
  readonly gid: number;
  /** Absent if the id has no name, or if names were not asked for. */
  readonly owner: string | undefined;
  readonly group: string | undefined;
  readonly inode: bigint;
  readonly device: bigint;
  readonly links: number;
  readonly blocks: number;
  readonly blockSize: number;
  readonly deviceType: bigint;
  /** Seconds since the epoch, with their fraction. */
  readonly atime: number;
  readonly mtime: number;
  readonly ctime: number;
  /** The SELinux context; absent where SELinux is off. */
  readonly label: string | undefined;
}

export const SELINUX_IS_ON = '[ -e /sys/fs/selinux/enforce ]';

/** What `stat` prints for an id without a name. */
export const NO_NAME = 'UNKNOWN';

/**
 * Sets `$_f` to the format of a stat line, and `$_name` to the directive for a file's name. GNU, uutils and busybox share
 * one format. The size comes first, for scripts to cut out.
 */
export function setStatFormat({ names = true } = {}): string {
  const accounts = (user: string, group: string): string =>
    names ? `u=${user}|g=${group}` : `u=${NO_NAME}|g=${NO_NAME}`;
  return `_f='%s %f %u %g %i %d %h %b %o %t %T|%X %x|%Y %y|%Z %z|${accounts('%U', '%G')}|' _name=%n
[ -z "\${_t_bsd-}" ] || _f='%z %Xp %u %g %i %d %l %b %k - %Xr|%.9Fa|%.9Fm|%.9Fc|${accounts('%Su', '%Sg')}|' _name=%N
if ${SELINUX_IS_ON}; then _f=$_f%C; fi`;
}

const KINDS = new Map<number, FileKind>([
  [0o01, 'fifo'],
  [0o02, 'character'],
  [0o04, 'directory'],
  [0o06, 'block'],
  [0o10, 'file'],
  [0o12, 'link'],
  [0o14, 'socket'],
]);

export function parseStat(line: string): FileStat {
  const [numbers = '', atime = '', mtime = '', ctime = '', owner = '', group = '', label = ''] = line.split('|');
  const [size, hexMode = '', uid, gid, inode = '', device = '', links, blocks, blockSize, major, minor] =
    numbers.split(' ');
  const rawMode = Number.parseInt(hexMode, 16);
  const kind = KINDS.get(rawMode >> 12);
  if (kind === undefined || minor === undefined) {
    const hint = 'The host needs the stat program of GNU, uutils, busybox, macOS or a BSD.';
    throw new ModuleError('stat-unknown', `Cannot read what stat printed: ${JSON.stringify(line)}.`, { hint });
  }
  return {
    kind,
    mode: rawMode & 0o7777,
    size: Number(size),
    uid: Number(uid),
    gid: Number(gid),
    owner: nameIn(owner, uid),
    group: nameIn(group, gid),
    inode: BigInt(inode),
    device: BigInt(device),
    links: Number(links),
    blocks: Number(blocks),
    blockSize: Number(blockSize),
    deviceType: major === '-' ? BigInt(`0x${minor}`) : deviceNumber(BigInt(`0x${major}`), BigInt(`0x${minor}`)),
    atime: parseTime(atime),
    mtime: parseTime(mtime),
    ctime: parseTime(ctime),
    label: label.includes(':') ? label.trim() : undefined,
  };
}

/** For an id without a name, a BSD's stat prints the id, with or without brackets. */
function nameIn(field: string, id: string | undefined): string | undefined {
  const name = field.slice('u='.length);
  return [NO_NAME, id, `(${id})`].includes(name) ? undefined : name;
}

/** Busybox prints a fraction only in the time's long form. */
function parseTime(field: string): number {
  return Number.parseInt(field, 10) + 1e-9 * Number(/\.(\d{9})/.exec(field)?.[1] ?? 0);
}

/** Linux's `makedev`. */
function deviceNumber(major: bigint, minor: bigint): bigint {
  return (minor & 0xffn) | ((major & 0xfffn) << 8n) | ((minor >> 8n) << 20n) | ((major >> 12n) << 44n);
}
