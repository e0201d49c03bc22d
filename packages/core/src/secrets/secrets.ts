import { decodeLossless } from '../text/index.js';
import type { Raw } from '../values/index.js';
import { Dict, LazyDict, toText } from '../values/index.js';
import { base64Spellings, findInBase64, quotedSpellings, type Range } from './secret-spellings.js';
import { TextFinder } from './text-finder.js';

export const STARS = '********';

/** Shorter text would be found by chance in ordinary output. */
const SHORTEST = 8;
/** Text this short is still masked as a whole word, if it mixes letters with digits or symbols. */
const SHORTEST_MIXED = 6;
const LONGEST = 4 * 1024 * 1024;
/** A list this long, such as a group's hosts, is masked once and cached, not once for each host. */
const LONG_LIST = 64;

/**
 * Matches a word, words joined by punctuation, a number or an address: text that may occur by chance inside longer
 * text.
 */
const ORDINARY = /^(?=.{1,20}$)(?:[\d.:/-]+|(?:[./_@-]?(?:\p{Lu}?\p{Ll}+|\p{Lu}+)(?!\p{L}))+)$/u;
/**
 * Prefixes whose last letter or digit is not part of the next word: an escape, a colour code, or a flag such as `-p`.
 */
const LEAD_IN = /(?:\\(?:[a-z]|x\w\w|u\w{4}|\d{3})|%\w\w|\[[\d;]*[mK]|(?:^|\W)-[a-z])$/i;

interface Secret {
  /** Whether it is masked inside a longer word or number too. */
  isMaskedInWords: boolean;
}

const DISTINCTIVE: Secret = { isMaskedInWords: true };

export function isPasswordVariable(name: string): boolean {
  return /^ansible_(?:(?:ssh|become|sudo|su|doas)_)?(?:pass(?:word)?|private_key(?:_passphrase)?)$/.test(name);
}

/** The passwords and vault strings that a run has read. They are masked in all of its output. */
export class Secrets {
  readonly #added = new Set<string>();
  /** The secrets that are masked only as whole words, by their text. */
  readonly #words = new Map<string, Secret>();
  readonly #finder = new TextFinder<Secret>((earlier, later) => (later.isMaskedInWords ? later : earlier));
  readonly #searched = new WeakSet<object>();
  readonly #wordsByContainer = new WeakMap<object, readonly string[]>();
  #masked = new WeakMap<readonly string[], string[]>();

  get isEmpty(): boolean {
    return this.#added.size === 0;
  }

  /** A password, or other text that is secret as a whole. */
  add(secret: string | undefined): void {
    if (secret === undefined) return;
    this.addVaultValue(secret);
    if (secret.trim().length >= SHORTEST) this.#maskInWords(secret.trim());
  }

  /** An encrypted file that is used as it is, whether text or not. */
  addFile(content: Buffer): void {
    if (content.length <= LONGEST) this.add(decodeLossless(content));
  }

  /** A vault also holds names and numbers, so an ordinary one is not masked inside a longer word or number. */
  addVaultValue(value: string): void {
    if (value.length > LONGEST || this.#added.has(value) || !isLongEnough(value.trim())) return;
    this.#added.add(value);
    this.#masked = new WeakMap();
    const text = value.trim();
    const secret = this.#addText(text);
    const { whole, inner } = base64Spellings(text);
    for (const spelling of secret === DISTINCTIVE ? [whole, ...inner] : [whole])
      this.#finder.add(spelling, DISTINCTIVE);
    // Each line is also a secret, since diffs and live output show lines separately and a template may indent them.
    const lines = text.split(/[\r\n]+/).map((line) => line.trim());
    for (const line of lines) if (line !== text && line.length >= SHORTEST) this.#addText(line);
  }

  /** Every value of what was decrypted from a vault. */
  addValuesOf(raw: Raw): void {
    for (const text of scalarsIn(raw)) this.addVaultValue(text);
  }

  /** Adds the values of password variables, at any depth. */
  addPasswordsIn(raw: Raw): void {
    if (raw instanceof Dict) {
      for (const [key, item] of raw) {
        if (typeof key === 'string' && isPasswordVariable(key)) for (const text of scalarsIn(item)) this.add(text);
        else this.addPasswordsIn(item);
      }
    } else if (Array.isArray(raw) && !this.#searched.has(raw)) {
      if (raw.length >= LONG_LIST) this.#searched.add(raw);
      for (const item of raw) if (typeof item === 'object') this.addPasswordsIn(item);
    }
  }

  /** Adds to `words` the whole-word secrets that a variable's value contains. */
  collectWords(raw: Raw, words: Set<string>): void {
    if (this.#words.size === 0) return;
    const isContainer = raw instanceof Dict || Array.isArray(raw);
    const found =
      (isContainer && this.#wordsByContainer.get(raw)) ||
      [...scalarsIn(raw)].map((text) => text.trim()).filter((text) => this.#words.has(text));
    if (isContainer) this.#wordsByContainer.set(raw, found);
    for (const word of found) words.add(word);
  }

  /**
   * Called when a template that read `words` has produced `result`. A word that it joined to other letters is masked
   * inside words from then on.
   */
  noteRendered(words: ReadonlySet<string>, result: Raw): void {
    const onJoined = (word: string): void => void (words.has(word) && this.#maskInWords(word));
    for (const text of scalarsIn(result)) this.#find(text, onJoined);
  }

  mask(text: string): string {
    return starred(text, this.#find(text));
  }

  /** Masks a command's arguments. A secret that contains spaces may span several of them. */
  maskWords(words: readonly string[]): string[] {
    if (words.length < LONG_LIST) return this.#maskWords(words);
    const masked = this.#masked.get(words) ?? this.#maskWords(words);
    this.#masked.set(words, masked);
    return masked;
  }

  /** How much of a partial text can be masked now. The rest may be the start of a secret. */
  settledLength(text: string): number {
    const open = this.#finder.openStart(text);
    const [from = open] = this.#find(text).find(([, to]) => to > open) ?? [];
    return Math.min(from, open);
  }

  #addText(text: string): Secret {
    const isWord = text.length < SHORTEST || ORDINARY.test(text);
    const secret = isWord ? (this.#words.get(text) ?? { isMaskedInWords: false }) : DISTINCTIVE;
    if (isWord) this.#words.set(text, secret);
    for (const spelling of quotedSpellings(text)) this.#finder.add(spelling, secret);
    return secret;
  }

  #maskInWords(text: string): void {
    const secret = this.#words.get(text);
    if (secret === undefined || secret.isMaskedInWords) return;
    secret.isMaskedInWords = true;
    this.#masked = new WeakMap();
    if (text.length >= SHORTEST) for (const spelling of base64Spellings(text).inner) this.#finder.add(spelling, secret);
  }

  #maskWords(words: readonly string[]): string[] {
    const found = this.#find(words.join(' '));
    let [start, next] = [0, 0];
    return words.map((word) => {
      const own: Range[] = [];
      const end = start + word.length;
      for (let range = found[next]; range !== undefined && range[0] < end; range = found[++next]) {
        if (range[1] > start && word !== '') own.push([Math.max(0, range[0] - start), Math.min(range[1], end) - start]);
        if (range[1] > end) break;
      }
      start = end + 1;
      return starred(word, own);
    });
  }

  /** The ranges to mask, in order, with overlapping ones merged. */
  #find(text: string, onJoined?: (word: string) => void): Range[] {
    if (this.isEmpty || text.length < SHORTEST_MIXED) return [];
    const findPlain = (plain: string): Range[] => {
      const ranges: Range[] = [];
      this.#finder.find(plain, (from, to, { isMaskedInWords }) => {
        if (isMaskedInWords || standsAlone(plain, from, to)) cover(ranges, [from, to]);
        else onJoined?.(plain.slice(from, to));
      });
      return ranges;
    };
    const [plain, encoded] = [findPlain(text), findInBase64(text, findPlain)];
    if (encoded.length === 0) return plain;
    const ranges: Range[] = [];
    for (const range of [...plain, ...encoded].sort(([a], [b]) => a - b)) cover(ranges, range);
    return ranges;
  }
}

function isLongEnough(text: string): boolean {
  return (
    text.length >= SHORTEST || (text.length >= SHORTEST_MIXED && /\p{L}/u.test(text) && /[^\p{L}\s./_-]/u.test(text))
  );
}

/** Whether no letter continues its first or last letter, and no digit its first or last digit. */
function standsAlone(text: string, from: number, to: number): boolean {
  const isJoinedAt = (at: number): boolean => at > 0 && /^(?:\p{L}{2}|\d\d)$/u.test(text.slice(at - 1, at + 1));
  return !isJoinedAt(to) && (!isJoinedAt(from) || LEAD_IN.test(text.slice(Math.max(0, from - 16), from)));
}

function* scalarsIn(raw: Raw): Generator<string> {
  if (typeof raw === 'string' || typeof raw === 'number' || typeof raw === 'bigint') yield toText(raw);
  // A lazy dict, such as `hostvars`, only refers to other variables, so it is skipped.
  else if (Array.isArray(raw) || (raw instanceof Dict && !(raw instanceof LazyDict)))
    for (const item of raw.values()) yield* scalarsIn(item);
}

function cover(ranges: Range[], [from, to]: Range): void {
  const last = ranges.at(-1);
  if (last === undefined || from >= last[1]) ranges.push([from, to]);
  else ranges[ranges.length - 1] = [last[0], Math.max(last[1], to)];
}

function starred(text: string, ranges: readonly Range[]): string {
  if (ranges.length === 0) return text;
  const kept = ranges.map(([from], at) => text.slice(ranges[at - 1]?.[1] ?? 0, from));
  return [...kept, text.slice(ranges.at(-1)?.[1] ?? 0)].join(STARS);
}
