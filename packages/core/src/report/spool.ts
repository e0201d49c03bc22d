import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';

const CHUNK_BYTES = 1024 * 1024;

/** Buffers text to be read back later. Above a megabyte it moves to a private, unlinked temporary file. */
export class TextSpool {
  #held: Buffer[] = [];
  #file: number | undefined;
  #written = 0;
  #stored = 0;
  #canStore = true;

  /** The length in bytes, which is also the offset of the next text. */
  get length(): number {
    return this.#written;
  }

  add(text: string): void {
    const bytes = Buffer.from(text);
    this.#held.push(bytes);
    this.#written += bytes.length;
    if (this.#written - this.#stored > CHUNK_BYTES && this.#canStore) this.#store();
  }

  /** Passes the text between two offsets to `write`, in pieces. */
  replay(from: number, to: number, write: (text: string) => void): void {
    const decoder = new StringDecoder();
    for (let at = from; at < to; ) {
      const bytes = this.#read(at, Math.min(CHUNK_BYTES, to - at));
      at += bytes.length;
      write(decoder.write(bytes));
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #read(at: number, most: number): Buffer {
    if (this.#file !== undefined && at < this.#stored) {
      const bytes = Buffer.allocUnsafe(Math.min(most, this.#stored - at));
      return bytes.subarray(0, readSync(this.#file, bytes, 0, bytes.length, at));
    }
    if (this.#held.length > 1) this.#held = [Buffer.concat(this.#held)];
    const [rest = Buffer.alloc(0)] = this.#held;
    return rest.subarray(at - this.#stored, at - this.#stored + most);
  }

  /** If the temporary directory is read-only or full, the text stays in memory, so that the report is not lost. */
  #store(): void {
    try {
      this.#file ??= openNameless();
      writeFileSync(this.#file, Buffer.concat(this.#held));
      [this.#held, this.#stored] = [[], this.#written];
    } catch {
      this.#canStore = false;
    }
  }
}

function openNameless(): number {
  const path = join(tmpdir(), `tsible-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}
