import { createHash } from 'node:crypto';

/** V8 hashes a longer string by its length alone, so a map of many such keys would be slow. */
const LONGEST_KEY = 16_000;

/** Numbers texts, so that equal ones get the same number. */
export class TextIds {
  readonly #short = new Map<string, number>();
  readonly #long = new Map<string, number>();

  of(text: string): number {
    const [ids, key] = text.length > LONGEST_KEY ? [this.#long, digestOf(text)] : [this.#short, text];
    return remembered(ids, key, () => this.#short.size + this.#long.size);
  }
}

export function digestOf(text: string): string {
  // UTF-8 would turn all lone surrogates, which stand for raw bytes, into one character.
  return createHash('sha256').update(text, 'utf16le').digest('base64');
}

export function remembered<Key, T>(known: Map<Key, T>, key: Key, make: () => T): T {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}
