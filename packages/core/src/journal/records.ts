// The records of format 2. Each is one letter for its compression, then JSON: `[value]`, or `[record number, delta]`
// for a difference from an earlier record. The whole record is encrypted.
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { JournalCipher } from './cipher.js';
import { applyDelta, type Delta, deltaOf } from './delta.js';

const [PLAIN, BROTLI] = [Buffer.from('p'), Buffer.from('b')];
const SHORTEST_DELTA = 512;
const SHORTEST_COMPRESSED = 2048;
/** The large window lets brotli find a list that every result of a loop repeats. */
const COMPRESSION = { params: { [constants.BROTLI_PARAM_QUALITY]: 4, [constants.BROTLI_PARAM_LGWIN]: 24 } };

export class RecordEncoder {
  readonly #last = new Map<string, { readonly number: number; readonly text: string }>();
  #count = 0;

  constructor(private readonly cipher: JournalCipher) {}

  /** Records of one `series` are likely to be alike, so each is stored as its difference from the one before. */
  encode(value: unknown, series?: string): string {
    const text = JSON.stringify(value);
    const number = this.#count++;
    if (series === undefined || text.length < SHORTEST_DELTA) return this.#pack(`[${text}]`);
    const base = this.#last.get(series);
    this.#last.set(series, { number, text });
    return this.#pack(base === undefined ? `[${text}]` : JSON.stringify([base.number, deltaOf(base.text, text)]));
  }

  #pack(json: string): string {
    const isLong = json.length >= SHORTEST_COMPRESSED;
    return this.cipher.encrypt(
      Buffer.concat(isLong ? [BROTLI, brotliCompressSync(json, COMPRESSION)] : [PLAIN, Buffer.from(json)]),
    );
  }
}

export function decodeRecords(records: readonly string[], cipher: JournalCipher): unknown[] {
  const texts: string[] = [];
  for (const record of records) {
    const packed = cipher.decrypt(record);
    const json = (packed[0] === BROTLI[0] ? brotliDecompressSync(packed.subarray(1)) : packed.subarray(1)).toString();
    const [base, delta] = /^\[\d/.test(json) ? (JSON.parse(json) as [number, Delta]) : [];
    texts.push(base === undefined || delta === undefined ? json.slice(1, -1) : applyDelta(texts[base] ?? '', delta));
  }
  return texts.map((text): unknown => JSON.parse(text));
}
