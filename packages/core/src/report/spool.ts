import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';

const CHUNK_BYTES = 1024 * 1024;

/** Text that is written now and read back in order later. Past a megabyte it goes to a private file that has no name. */
export class TextSpool {
  #held: Buffer[] = [];
  #file: number | undefined;
  #written = 0;
  #stored = 0;
  #read = 0;

  /** Gives the length of the text in bytes, for `replay`. */
  add(text: string): number {
    const bytes = Buffer.from(text);
    this.#held.push(bytes);
    this.#written += bytes.length;
    if (this.#written - this.#stored > CHUNK_BYTES) this.#store();
    return bytes.length;
  }

  /** Hands on the next `length` bytes. Nothing may be added after the first call. */
  replay(length: number, write: (text: string) => void): void {
    const decoder = new StringDecoder();
    for (const end = this.#read + length; this.#read < end; ) {
      const bytes = this.#next(Math.min(CHUNK_BYTES, end - this.#read));
      this.#read += bytes.length;
      write(decoder.write(bytes));
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  #next(most: number): Buffer {
    if (this.#file !== undefined && this.#read < this.#stored) {
      const bytes = Buffer.allocUnsafe(most);
      return bytes.subarray(0, readSync(this.#file, bytes, 0, most, this.#read));
    }
    if (this.#held.length > 1) this.#held = [Buffer.concat(this.#held)];
    const [rest = Buffer.alloc(0)] = this.#held;
    return rest.subarray(this.#read - this.#stored, this.#read - this.#stored + most);
  }

  #store(): void {
    if (this.#file === undefined) {
      const path = join(tmpdir(), `tsible-${randomUUID()}`);
      this.#file = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
    }
    writeFileSync(this.#file, Buffer.concat(this.#held));
    [this.#held, this.#stored] = [[], this.#written];
  }
}
