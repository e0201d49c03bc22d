import { toJson } from './json-writer.js';
import type { Raw } from './raw.js';
import { repr, toText } from './repr.js';
import { quoteShellWord } from './shell-words.js';
import { TextFinder } from './text-finder.js';
import { Dict, type Value } from './value.js';

export const STARS = '********';

/** Shorter text would be found by chance in ordinary output. */
const SHORTEST = 8;
const LONGEST = 1024 * 1024;
/** A list as long as this, such as a group's hosts, is gone through once, and not once for each host that has it. */
const LONG_LIST = 64;

export function isPasswordVariable(name: string): boolean {
  return /^ansible_(?:(?:ssh|become|sudo|su|doas)_)?pass(?:word)?$/.test(name);
}

/** The passwords and vault strings that a run has met, to be masked in all that it shows. */
export class Secrets {
  readonly #added = new Set<string>();
  readonly #finder = new TextFinder(SHORTEST);
  readonly #searched = new WeakSet<object>();
  #masked = new WeakMap<readonly string[], string[]>();

  get isEmpty(): boolean {
    return this.#added.size === 0;
  }

  /** Also each of its lines, since diffs and live output show them apart. */
  add(secret: string | undefined): void {
    if (secret === undefined || secret.length < SHORTEST || secret.length > LONGEST || this.#added.has(secret)) return;
    this.#added.add(secret);
    this.#masked = new WeakMap();
    const lines = secret.split(/[\r\n]+/).map((line) => line.trim());
    for (const text of [...spellingsOf(secret.trim()), ...lines]) this.#finder.add(text);
  }

  /** Every value of what was decrypted from a vault. */
  addValuesOf(raw: Raw): void {
    if (raw instanceof Dict || Array.isArray(raw)) {
      for (const item of raw.values()) this.addValuesOf(item);
    } else if (isScalar(raw)) {
      this.add(toText(raw));
    }
  }

  /** What is written under the name of a password variable, at any depth. */
  addPasswordsIn(raw: Raw): void {
    if (raw instanceof Dict) {
      for (const [key, item] of raw) {
        if (typeof key === 'string' && isPasswordVariable(key)) this.addValuesOf(item);
        else this.addPasswordsIn(item);
      }
    } else if (Array.isArray(raw) && !this.#searched.has(raw)) {
      if (raw.length >= LONG_LIST) this.#searched.add(raw);
      for (const item of raw) if (typeof item === 'object') this.addPasswordsIn(item);
    }
  }

  mask(text: string): string {
    return starred(text, this.#finder.find(text));
  }

  /** The arguments of a command, over several of which a secret with spaces lies. */
  maskWords(words: readonly string[]): string[] {
    if (words.length < LONG_LIST) return this.#maskWords(words);
    const masked = this.#masked.get(words) ?? this.#maskWords(words);
    this.#masked.set(words, masked);
    return masked;
  }

  #maskWords(words: readonly string[]): string[] {
    const found = this.#finder.find(words.join(' '));
    let offset = 0;
    return words.map((word) => {
      const start = offset;
      offset += word.length + 1;
      const own = found.map(([from, to]) => [Math.max(0, from - start), Math.min(word.length, to - start)] as const);
      return starred(
        word,
        own.filter(([from, to]) => from < to),
      );
    });
  }

  /** How much of unfinished text can be masked now. The rest may be the start of a secret. */
  settledLength(text: string): number {
    const open = this.#finder.openStart(text);
    const [from = open] = this.#finder.find(text).find(([, to]) => to > open) ?? [];
    return Math.min(from, open);
  }
}

function isScalar(raw: Raw): raw is Value {
  return typeof raw === 'string' || typeof raw === 'number' || typeof raw === 'bigint';
}

function starred(text: string, ranges: readonly (readonly [number, number])[]): string {
  const kept = ranges.map(([from], at) => text.slice(ranges[at - 1]?.[1] ?? 0, from));
  return [...kept, text.slice(ranges.at(-1)?.[1] ?? 0)].join(STARS);
}

/** As messages, commands, addresses and `slurp` would write it. */
function spellingsOf(secret: string): string[] {
  const inner = (quoted: string): string => (quoted === secret ? secret : quoted.slice(1, -1));
  const bytes = Buffer.from(secret);
  const address = bytes
    .toString('latin1')
    .replace(/[^\w.~-]/g, (byte) => `%${Buffer.from(byte, 'latin1').toString('hex').toUpperCase()}`);
  // Within longer base64, its text depends on where it starts, and its two ends on their neighbours.
  const base64 = [0, 1, 2].map((skip) => bytes.toString('base64', skip, bytes.length - ((bytes.length - skip) % 3)));
  return [
    secret,
    ...[JSON.stringify, toJson, repr, quoteShellWord].map((quote) => inner(quote(secret))),
    // Between YAML's or SQL's single quotes.
    secret.replaceAll("'", "''"),
    address,
    address.replaceAll('%2F', '/'),
    address.replaceAll('%20', '+'),
    bytes.toString('base64'),
    ...base64,
  ];
}
