import { setImmediate as giveWay } from 'node:timers/promises';
import type { Source } from './place.js';

/** The parts of a source that a comparison needs, without its content. */
export interface Checksummed {
  readonly mode: number;
  readonly checksum: string | undefined;
}

interface SourceFile {
  open(): Source;
}

const FILES_IN_A_TURN = 32;

export async function sumOf(source: Source): Promise<Checksummed> {
  return { mode: source.mode, checksum: await source.checksum('sha1') };
}

/** Checksums small files while waiting for the host. A large file is skipped until it is known to exist on the host. */
export async function checksumWhile(
  waiting: Promise<unknown>,
  files: readonly SourceFile[],
): Promise<Map<SourceFile, Checksummed>> {
  const sums = new Map<SourceFile, Checksummed>();
  let isOver = false;
  const stop = (): void => {
    isOver = true;
  };
  waiting.then(stop, stop);
  for (const [at, file] of files.entries()) {
    if (at % FILES_IN_A_TURN === 0) await giveWay();
    if (isOver) break;
    const source = file.open();
    if (Buffer.isBuffer(source.content)) sums.set(file, await sumOf(source));
  }
  return sums;
}
