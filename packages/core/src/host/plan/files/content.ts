import { createHash, hash } from 'node:crypto';
import type { Stream } from '../../command.js';
import type { Files, Upload } from '../../files/index.js';

/** Larger files have no diff. It is Ansible's default for `max_diff_size`. */
export const DIFF_BYTES = 104_448;
const KEPT_FILE_BYTES = 8 * 1024 * 1024;
const KEPT_TOTAL_BYTES = 192 * 1024 * 1024;

/** The content of a planned file. With neither `bytes`, `stream` nor `onHost`, only its checksum can be judged. */
export interface PlannedContent {
  readonly size: number;
  /** Undefined if the content is not known. */
  readonly sha1: string | undefined;
  readonly bytes?: Buffer | undefined;
  /** Reads it again from the controller. */
  readonly stream?: Stream | undefined;
  /** The real file that has the same content. */
  readonly onHost?: string | undefined;
}

export const UNKNOWN_CONTENT: PlannedContent = { size: 0, sha1: undefined };

/** Keeps each content once for all machines, within a limit on memory. */
export class ContentStore {
  readonly #bySum = new Map<string, Buffer>();
  #totalBytes = 0;

  async keep(upload: Upload): Promise<PlannedContent> {
    if (Buffer.isBuffer(upload)) return this.ofBytes(upload);
    if (upload.length <= DIFF_BYTES) return { ...this.ofBytes(await readWhole(upload)), stream: upload };
    return { size: upload.length, sha1: await checksumOf(upload, 'sha1'), stream: upload };
  }

  /** `path` is a regular file of the real host. */
  async ofHostFile(files: Files, path: string): Promise<PlannedContent> {
    const [file] = (await files.inspect([{ path, contentUpTo: DIFF_BYTES, checksums: ['sha1'] }])).files;
    if (file.content !== undefined) return { ...this.ofBytes(file.content), onHost: path };
    return { size: file.stat?.size ?? 0, sha1: file.checksums.get('sha1'), onHost: path };
  }

  ofBytes(bytes: Buffer): PlannedContent {
    const sha1 = hash('sha1', bytes);
    const hasRoom = bytes.length <= KEPT_FILE_BYTES && this.#totalBytes + bytes.length <= KEPT_TOTAL_BYTES;
    if (hasRoom && !this.#bySum.has(sha1)) {
      // A copy, because the bytes may be a slice that keeps a whole reply in memory.
      this.#bySum.set(sha1, Buffer.from(bytes));
      this.#totalBytes += bytes.length;
    }
    return { size: bytes.length, sha1, bytes: this.#bySum.get(sha1) };
  }
}

export async function readWhole(stream: Stream): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of stream.open()) chunks.push(chunk);
  return Buffer.concat(chunks);
}

export async function checksumOf(content: Upload, algorithm: string): Promise<string> {
  const sum = createHash(algorithm);
  for await (const chunk of Buffer.isBuffer(content) ? [content] : content.open()) sum.update(chunk);
  return sum.digest('hex');
}
