import { type FileStat, Float, type PlainObject, toInt } from '@tsible/core/module';

const PERMISSIONS = ['xoth', 'woth', 'roth', 'xgrp', 'wgrp', 'rgrp', 'xusr', 'wusr', 'rusr'];

/** The keys that `stat` and `find` both give for a path. */
export function statFields(path: string, stat: FileStat): PlainObject {
  const { kind, mode, uid, gid, size } = stat;
  return {
    path,
    mode: mode.toString(8).padStart(4, '0'),
    isdir: kind === 'directory',
    ischr: kind === 'character',
    isblk: kind === 'block',
    isreg: kind === 'file',
    isfifo: kind === 'fifo',
    islnk: kind === 'link',
    issock: kind === 'socket',
    uid,
    gid,
    size,
    inode: toInt(stat.inode),
    dev: toInt(stat.device),
    nlink: stat.links,
    atime: new Float(stat.atime),
    mtime: new Float(stat.mtime),
    ctime: new Float(stat.ctime),
    ...Object.fromEntries(PERMISSIONS.map((name, bit) => [name, (mode & (1 << bit)) !== 0]).reverse()),
    isuid: (mode & 0o4000) !== 0,
    isgid: (mode & 0o2000) !== 0,
    pw_name: stat.owner,
    gr_name: stat.group,
  };
}
