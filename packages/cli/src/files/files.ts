import {
  accessSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { reasonOf } from '@tsible/core/text';
import { TsibleError } from '@tsible/library';

/** `-` stands for standard input. */
export async function readInput(path: string): Promise<Buffer> {
  if (path === '-') return Buffer.concat(await process.stdin.toArray());
  return readFile(path).catch((cause: unknown) => {
    throw new TsibleError(
      { code: 'file-unreadable', message: `Could not read '${path}': ${reasonOf(cause)}.` },
      { cause },
    );
  });
}

/** `private` is 0600; `kept` is the mode of the old file, and private if there is none; `shared` is that, or the usual one. */
export type Mode = 'private' | 'kept' | 'shared';

/** Replaces a file whole or not at all, through any link to it. `-` is standard output. */
export function writeOutput(path: string, content: string | Uint8Array, mode: Mode = 'private'): void {
  if (path === '-') process.stdout.write(content);
  else replaceFile(path, content, mode);
}

function replaceFile(path: string, content: string | Uint8Array, mode: Mode): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  const staged = join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
  try {
    const old = statSync(target, { throwIfNoEntry: false });
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (old?.isFile() === false) {
      writeFileSync(target, content);
      return;
    }
    writeFileSync(staged, content, {
      mode: mode !== 'private' && old !== undefined ? old.mode & 0o777 : mode === 'shared' ? 0o666 : 0o600,
      flag: 'wx',
      flush: true,
    });
    if (old !== undefined && process.getuid?.() === 0) chownSync(staged, old.uid, old.gid);
    renameSync(staged, target);
  } catch (cause) {
    rmSync(staged, { force: true });
    throw unwritable(path, cause);
  }
}

/** Finds out before a run what would otherwise come to light after it. It makes the folder if there is none. */
export function prepareOutput(path: string): void {
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (old?.isDirectory()) throw new Error('it is a folder');
    mkdirSync(dirname(path), { recursive: true });
    accessSync(old?.isFile() === false ? path : dirname(path), constants.W_OK);
  } catch (cause) {
    throw unwritable(path, cause);
  }
}

function unwritable(path: string, cause: unknown): TsibleError {
  return new TsibleError(
    { code: 'file-unwritable', message: `Could not write '${path}': ${reasonOf(cause)}.` },
    { cause },
  );
}
