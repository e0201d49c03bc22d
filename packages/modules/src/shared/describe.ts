import { type FileStat, type FileState, ModuleError, type PlainObject } from '@tsible/core/module';
import { formatMode } from './mode.js';

export type PathStateName = 'absent' | 'directory' | 'file' | 'hard' | 'link';

/** Ansible's word for what is at a path. Devices, pipes and sockets count as files. */
export function stateOf(stat: FileStat | undefined): PathStateName {
  if (stat === undefined) return 'absent';
  if (stat.kind === 'link' || stat.kind === 'directory') return stat.kind;
  return stat.links > 1 ? 'hard' : 'file';
}

/** The keys that Ansible adds to any result that names a path which exists. */
export function describeFile(stat: FileStat | undefined): PlainObject {
  if (stat === undefined) return {};
  const { uid, gid, owner = String(uid), group = String(gid), size, label } = stat;
  return { uid, gid, owner, group, mode: formatMode(stat.mode), state: stateOf(stat), secontext: label, size };
}

/** The content that `inspect` was asked for, or the reason that there is none. */
export function contentOf({ path, content, followed, denied }: FileState): Buffer {
  if (content !== undefined) return content;
  throw unreadable(path, followed, denied);
}

export function unreadable(path: string, stat: FileStat | undefined, denied: boolean): ModuleError {
  if (stat === undefined && !denied) return new ModuleError('file-missing', `File not found: ${path}`);
  if (stat?.kind === 'directory') {
    return new ModuleError('file-is-directory', `Source is a directory and must be a file: ${path}`);
  }
  if (stat && stat.kind !== 'file') return new ModuleError('file-special', `Not a regular file: ${path}`);
  return new ModuleError('file-unreadable', `File is not readable: ${path}`, { hint: 'The task may need become.' });
}

/** The same failure, with further keys in its result. */
export function withResult(error: unknown, result: PlainObject): unknown {
  if (!(error instanceof ModuleError)) return error;
  return new ModuleError(error.code, error.message, {
    hint: error.hint,
    cause: error,
    result: { ...result, ...error.result },
  });
}
