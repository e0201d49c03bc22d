import {
  accessSync,
  chownSync,
  closeSync,
  constants,
  fsyncSync,
  mkdirSync,
  openSync,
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

/**
 * `private` is 0600. `kept` is the old file's mode, or 0600 if there is none. `shared` is the old file's mode, or the
 * umask's default.
 */
export type Mode = 'private' | 'kept' | 'shared';

export function writeOutput(path: string, content: string | Uint8Array, mode: Mode = 'private'): void {
  const file = new OutputFile(path, mode);
  file.write(content);
  file.commit();
}

/** Replaces a file atomically, following symbolic links. `-` is stdout. */
export class OutputFile {
  #open: { readonly descriptor: number; readonly target: string; readonly staged: string | undefined } | undefined;

  constructor(
    private readonly path: string,
    private readonly mode: Mode,
  ) {}

  readonly write = (content: string | Uint8Array): void => {
    if (this.path === '-') process.stdout.write(content);
    else this.#attempt(() => writeFileSync(this.#open?.descriptor ?? this.#begin(), content));
  };

  /** Does nothing if nothing was written, or a write has failed. */
  commit(): void {
    if (this.#open === undefined) return;
    const { descriptor, target, staged } = this.#open;
    this.#attempt(() => {
      if (staged === undefined) return;
      fsyncSync(descriptor);
      renameSync(staged, target);
    });
    this.#open = undefined;
    closeSync(descriptor);
  }

  #begin(): number {
    const { path, mode } = this;
    const old = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    const target = old?.isFile() ? realpathSync(path) : path;
    const staged =
      old?.isFile() === false ? undefined : join(dirname(target), `.${basename(target)}.${process.pid}.tmp`);
    const permissions = mode !== 'private' && old !== undefined ? old.mode & 0o777 : mode === 'shared' ? 0o666 : 0o600;
    const descriptor = staged === undefined ? openSync(target, 'w') : openSync(staged, 'wx', permissions);
    this.#open = { descriptor, target, staged };
    if (staged !== undefined && old !== undefined && process.getuid?.() === 0) chownSync(staged, old.uid, old.gid);
    return descriptor;
  }

  #attempt(step: () => void): void {
    try {
      step();
    } catch (cause) {
      const open = this.#open;
      this.#open = undefined;
      if (open !== undefined) closeSync(open.descriptor);
      if (open?.staged !== undefined) rmSync(open.staged, { force: true });
      throw unwritable(this.path, cause);
    }
  }
}

/** Checks before a run that its output file can be written. It creates the directory if needed. */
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
