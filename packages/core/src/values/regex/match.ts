import { ValueError } from '../../errors/index.js';
import { decodeEscapes } from '../literal.js';
import type { Translation } from './translate.js';

/** What a match of RegExp and one of `Backtracker` have in common. */
export interface Found {
  readonly 0: string;
  readonly index: number;
  readonly groups?: Readonly<Record<string, string | undefined>> | undefined;
}

/** Offsets count UTF-16 units, as `slice` does. */
export class RegexMatch {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly #captures: Readonly<Record<string, string | undefined>>;
  readonly #pattern: Translation;

  constructor(found: Found, pattern: Translation) {
    this.text = found[0];
    this.start = found.index;
    this.end = found.index + found[0].length;
    this.#captures = found.groups ?? {};
    this.#pattern = pattern;
  }

  /** `undefined` for a group that took no part in the match. */
  group(key: number | string): string | undefined {
    const number = groupNumber(this.#pattern, key);
    return number === 0 ? this.text : this.#captures[`g${number}`];
  }

  groups(): (string | undefined)[] {
    return Array.from({ length: this.#pattern.groupCount }, (_, index) => this.#captures[`g${index + 1}`]);
  }

  /** Fills in `\1`, `\g<name>` and the escapes of a replacement. */
  expand(replacement: string): string {
    return compileReplacement(replacement, this.#pattern)(this);
  }
}

export type Replacer = (match: RegexMatch) => string;

/** A bad replacement is refused even if nothing matches, as in Python. */
export function compileReplacement(replacement: string, pattern: Translation): Replacer {
  const parts = replacement
    .split(/(\\(?:g<[^>]*>|0[0-7]{0,2}|[0-7]{3}|\d\d?|[\s\S]|$))/)
    .map((part, index) => (index % 2 === 0 ? part : readEscape(part, pattern)));
  return (match) => parts.map((part) => (typeof part === 'string' ? part : (match.group(part) ?? ''))).join('');
}

function readEscape(sequence: string, pattern: Translation): string | number {
  if (/^\\(?:0|[0-7]{3}|[abfnrtv\\])/.test(sequence)) return decodeEscapes(sequence);
  const key = /^\\g<(.*)>$/s.exec(sequence)?.[1] ?? /\d+/.exec(sequence)?.[0];
  if (key !== undefined) return groupNumber(pattern, /^\d+$/.test(key) ? Number(key) : key);
  if (/^\\[^a-zA-Z]/.test(sequence)) return sequence;
  throw new ValueError('invalid-regex', `Invalid replacement: bad escape ${sequence}.`);
}

function groupNumber({ groupCount, groupNames }: Translation, key: number | string): number {
  const number = typeof key === 'number' ? key : groupNames.get(key);
  if (number !== undefined && number <= groupCount) return number;
  throw new ValueError('invalid-regex', `Invalid group reference: the regular expression has no group ${key}.`);
}
