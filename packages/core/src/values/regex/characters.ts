import { ValueError } from '../../errors/index.js';
import type { Scanner } from '../../text/index.js';

export interface RegexFlags {
  readonly ignoreCase?: boolean | undefined;
  readonly multiline?: boolean | undefined;
  readonly dotAll?: boolean | undefined;
  readonly verbose?: boolean | undefined;
  /** `\w`, `\d`, `\s` and `\b` know only ASCII, as in a pattern for bytes. */
  readonly ascii?: boolean | undefined;
}

/** What Python's `str.isspace` accepts, as members of a character class. */
export const WHITESPACE = '\\t-\\r\\x1c-\\x20\\x85\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000';

const CATEGORIES = {
  unicode: { d: '\\p{Nd}', s: WHITESPACE, w: '\\p{L}\\p{N}_' },
  ascii: { d: '0-9', s: '\\t-\\r ', w: 'a-zA-Z0-9_' },
};
const CONTROLS = new Map(Object.entries({ a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11 }));

export function badPattern({ text, offset }: Scanner, reason: string): ValueError {
  return new ValueError('invalid-regex', `Invalid regular expression '${text}': ${reason} at position ${offset}.`);
}

/** The members of `\d`, `\s` or `\w`, given that letter in either case. */
export function categoryMembers(letter: string, { ascii }: RegexFlags): string {
  const { d, s, w } = ascii ? CATEGORIES.ascii : CATEGORIES.unicode;
  return /d/i.test(letter) ? d : /s/i.test(letter) ? s : w;
}

/** One character, written as itself or as an escape. */
export function readCharacter(scanner: Scanner): number {
  const escaped = scanner.accept('\\');
  const numeric = escaped ? readNumericEscape(scanner) : undefined;
  if (numeric !== undefined) return numeric;
  const character = scanner.match(/[\s\S]/uy);
  if (character === undefined) throw badPattern(scanner, escaped ? 'bad escape' : 'unterminated character set');
  if (!escaped || !/[a-zA-Z\d]/.test(character)) return character.codePointAt(0) ?? 0;
  const control = CONTROLS.get(character);
  if (control === undefined) throw badPattern(scanner, `bad escape \\${character}`);
  return control;
}

function readNumericEscape(scanner: Scanner): number | undefined {
  const hex = scanner.match(/x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}/y);
  if (hex !== undefined) return Number.parseInt(hex.slice(1), 16);
  const octal = scanner.match(/[0-7]{1,3}/y);
  return octal === undefined ? undefined : Number.parseInt(octal, 8);
}

/** A range as members of a character class. `fold` adds the other case, for when RegExp's `i` flag cannot be used. */
export function rangeMembers(first: number, last: number, fold: boolean): string {
  let members = first === last ? spell(first) : `${spell(first)}-${spell(last)}`;
  for (let code = first; fold && code <= last && code < first + 0x600; code++) {
    const character = String.fromCodePoint(code);
    const others = [character.toLowerCase(), character.toUpperCase()].filter((other) => other !== character);
    for (const other of others) members += other.length === 1 ? spell(other.charCodeAt(0)) : '';
  }
  return members;
}

function spell(code: number): string {
  return `\\u{${code.toString(16)}}`;
}

/** A character class, from just after its `[`. */
export function readClass(scanner: Scanner, flags: RegexFlags, fold: boolean): string {
  const negated = scanner.accept('^');
  const complements: string[] = [];
  let members = '';
  do {
    const category = scanner.match(/\\[dsw]/iy)?.charAt(1);
    if (category === undefined) members += readRange(scanner, fold);
    else if (scanner.match(/-[^\]]/y)) throw badPattern(scanner, 'bad character range');
    else if (/[dsw]/.test(category)) members += categoryMembers(category, flags);
    else complements.push(`[^${categoryMembers(category, flags)}]`);
  } while (!scanner.accept(']'));
  if (complements.length === 0) return `[${negated ? '^' : ''}${members}]`;
  return `(?:(?${negated ? '!' : '='}[${members}]|${complements.join('|')})[^])`;
}

function readRange(scanner: Scanner, fold: boolean): string {
  const first = readCharacter(scanner);
  const last = scanner.match(/-(?!\])/y) ? readCharacter(scanner) : first;
  if (last < first) throw badPattern(scanner, 'bad character range');
  return rangeMembers(first, last, fold);
}
