import { closeSync, fdatasync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { reasonOf, TsibleError } from '../errors/index.js';
import { Lines } from './format.js';

/**
 * Appends lines to a private file. A line has been written when `append` returns, so it survives a crash of this
 * process.
 */
export class Writer {
  readonly #lines = new Lines();
  readonly #descriptor: number;
  #syncing: Promise<void> = Promise.resolve();
  #nextSync: Promise<void> | undefined;
  /** After a failed write the file may end in a partial line, so nothing more is appended. */
  #failure: TsibleError | undefined;

  /** Atomically replaces the file with one that starts with these lines. */
  constructor(
    private readonly path: string,
    first: Iterable<string>,
  ) {
    const staged = `${path}.new`;
    rmSync(staged, { force: true });
    this.#descriptor = openSync(staged, 'wx', 0o600);
    try {
      for (const text of first) this.append(text);
      fsyncSync(this.#descriptor);
      renameSync(staged, path);
      syncFolder(dirname(path));
    } catch (error) {
      closeSync(this.#descriptor);
      rmSync(staged, { force: true });
      throw error;
    }
  }

  append(text: string): void {
    if (this.#failure !== undefined) throw this.#failure;
    try {
      writeFileSync(this.#descriptor, this.#lines.next(text));
    } catch (cause) {
      throw this.#fail(cause);
    }
  }

  /** Waits until everything appended is on disk. Concurrent callers share one sync. */
  sync(): Promise<void> {
    this.#nextSync ??= this.#syncing.then(() => {
      this.#nextSync = undefined;
      this.#syncing = promisify(fdatasync)(this.#descriptor).catch((cause: unknown) =>
        Promise.reject(this.#fail(cause)),
      );
      return this.#syncing;
    });
    return this.#nextSync;
  }

  async close(): Promise<void> {
    await this.sync().finally(() => closeSync(this.#descriptor));
  }

  #fail(cause: unknown): TsibleError {
    this.#failure = unusable(this.path, cause);
    return this.#failure;
  }
}

export function unusable(path: string, cause: unknown): TsibleError {
  if (cause instanceof TsibleError) return cause;
  return new TsibleError('journal-unusable', `Could not use the journal '${path}': ${reasonOf(cause)}.`, { cause });
}

function syncFolder(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
