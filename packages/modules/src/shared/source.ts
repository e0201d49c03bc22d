import { createHash, getFips, hash } from 'node:crypto';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { type Controller, ModuleError, reasonOf, type Upload } from '@tsible/core/module';

/** A larger file is streamed. */
export const IN_MEMORY_BYTES = 4 * 1024 * 1024;
export const CHUNK_BYTES = 1024 * 1024;

/** The content of a file on the controller, decrypted if it is a vault file and `vault` is given. */
export function openLocalFile(path: string, vault: Pick<Controller, 'decryptFile'> | undefined): Upload {
  const content = readLocal(path, () => {
    const { size } = statSync(path);
    return size <= IN_MEMORY_BYTES
      ? readFileSync(path)
      : { length: size, open: () => createReadStream(path, { highWaterMark: CHUNK_BYTES }) };
  });
  const mayBeVault = !Buffer.isBuffer(content) || content.toString('latin1', 0, 20).includes('$ANSIBLE_VAULT');
  return (mayBeVault ? vault?.decryptFile(path) : undefined) ?? content;
}

/** Converts a `node:fs` error to a task failure. */
export function readLocal<T>(path: string, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw new ModuleError('source-unreadable', `Could not read ${path} on the controller: ${reasonOf(cause)}.`, {
      cause,
    });
  }
}

/** In FIPS mode Node has no MD5, and results have a null `md5sum`, as in Ansible. */
export function hasMd5(): boolean {
  return getFips() === 0;
}

export async function md5sumOf(content: Upload): Promise<string | null> {
  return hasMd5() ? digest(content, 'md5') : null;
}

export async function digest(content: Upload, algorithm: string): Promise<string> {
  if (content instanceof Uint8Array) return hash(algorithm, content);
  const sum = createHash(algorithm);
  for await (const chunk of content.open()) sum.update(chunk);
  return sum.digest('hex');
}

/** The checksums that results show, of bytes that are passing anyway. They are set once all have passed. */
export class Checksums {
  sha1: string | undefined;
  md5: string | undefined;

  async *passing(chunks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    const [sha1, md5] = [createHash('sha1'), hasMd5() ? createHash('md5') : undefined];
    for await (const chunk of chunks) {
      yield chunk;
      sha1.update(chunk);
      md5?.update(chunk);
    }
    [this.sha1, this.md5] = [sha1.digest('hex'), md5?.digest('hex')];
  }
}
