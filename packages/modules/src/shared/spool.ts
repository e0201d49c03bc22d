import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ModuleError, reasonOf, TsibleError, type Upload } from '@tsible/core/module';
import { CHUNK_BYTES, IN_MEMORY_BYTES } from './source.js';

/** Buffered bytes whose length was not known in advance. They can be read repeatedly until released. */
export interface Spool {
  readonly content: Upload;
  release(): Promise<void>;
}

/** Content too large for memory goes to an unlinked file on the controller, so that nothing can be left behind. */
export async function spool(source: AsyncIterable<Uint8Array>): Promise<Spool> {
  let held: Uint8Array[] = [];
  let length = 0;
  let file: FileHandle | undefined;
  try {
    for await (const chunk of source) {
      held.push(chunk);
      length += chunk.length;
      if (length <= IN_MEMORY_BYTES) continue;
      file ??= await openNameless();
      for (const piece of held) await file.writeFile(piece);
      held = [];
    }
  } catch (cause) {
    await file?.close();
    if (cause instanceof TsibleError || !(cause instanceof Error && 'syscall' in cause)) throw cause;
    throw new ModuleError(
      'spool-failed',
      `Could not keep a download in ${tmpdir()} on the controller: ${reasonOf(cause)}.`,
      { cause },
    );
  }
  const kept = file;
  return {
    content: kept ? { length, open: () => readAll(kept) } : Buffer.concat(held),
    release: async () => kept?.close(),
  };
}

async function openNameless(): Promise<FileHandle> {
  const path = join(tmpdir(), `tsible-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  return file;
}

async function* readAll(file: FileHandle): AsyncGenerator<Buffer> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES), 0, CHUNK_BYTES, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}
