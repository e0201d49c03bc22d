import { Scanner } from '../../text/index.js';
import { badPattern, categoryMembers, type RegexFlags, rangeMembers, readCharacter, readClass } from './characters.js';

/** A Python pattern as the source of a RegExp with the `u` flag. Python's group N is named `gN` in it. */
export interface Translation {
  readonly source: string;
  readonly ignoreCase: boolean;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
}

const FLAG_NAMES = { i: 'ignoreCase', m: 'multiline', s: 'dotAll', x: 'verbose', a: 'ascii' };
const QUANTIFIER = /[*+?]|\{(?:\d+|\d*,\d*)\}/y;

export function translate(pattern: string, flags: RegexFlags): Translation {
  const translator = new Translator(pattern);
  const source = translator.readPattern(flags);
  // Before Python 3.11, `(?i)` could stand anywhere, and it still governed the whole pattern.
  if (translator.globalFlags === '') return translator.finish(source, flags);
  const again = new Translator(pattern);
  const allFlags = withFlags(flags, translator.globalFlags, true);
  return again.finish(again.readPattern(allFlags), allFlags);
}

function withFlags(flags: RegexFlags, letters: string, value: boolean): RegexFlags {
  const named = Object.entries(FLAG_NAMES).filter(([letter]) => letters.includes(letter));
  return { ...flags, ...Object.fromEntries(named.map(([, name]) => [name, value])) };
}

class Translator {
  globalFlags = '';
  readonly #scanner: Scanner;
  readonly #groupNames = new Map<string, number>();
  /** RegExp cannot ignore case in only a part of a pattern, so such a pattern spells out both cases. */
  readonly #spellsCases: boolean;
  #groupCount = 0;
  #atomicCount = 0;

  constructor(pattern: string) {
    this.#scanner = new Scanner(pattern);
    this.#spellsCases = /\(\?[a-z-]*i[a-z-]*:/.test(pattern);
  }

  readPattern(flags: RegexFlags): string {
    const source = this.#readAlternatives(flags);
    if (!this.#scanner.atEnd) throw badPattern(this.#scanner, 'unbalanced parenthesis');
    return source;
  }

  finish(source: string, { ignoreCase = false }: RegexFlags): Translation {
    const groups = { groupCount: this.#groupCount, groupNames: this.#groupNames };
    return { source, ignoreCase: ignoreCase && !this.#spellsCases, ...groups };
  }

  #readAlternatives(flags: RegexFlags): string {
    const scanner = this.#scanner;
    let source = '';
    for (this.#skipIgnored(flags); scanner.match(/(?=\)|$)/y) === undefined; this.#skipIgnored(flags)) {
      if (scanner.accept('|')) source += '|';
      else source += this.#readAnchor(flags) ?? this.#readRepeated(flags);
    }
    return source;
  }

  #skipIgnored({ verbose }: RegexFlags): void {
    const scanner = this.#scanner;
    for (;;) {
      const letters = scanner.match(/\(\?[aimsux]+\)/y);
      const comment = scanner.match(
        verbose || this.globalFlags.includes('x') ? /\(\?#[^)]*\)|\s|#.*/y : /\(\?#[^)]*\)/y,
      );
      if (letters === undefined && comment === undefined) return;
      this.globalFlags += letters ?? '';
    }
  }

  #readAnchor(flags: RegexFlags): string | undefined {
    const anchor = this.#scanner.match(/[$^]|\\[AZbB]/y);
    if (anchor === undefined) return undefined;
    if (anchor === '^') return flags.multiline ? '(?<![^\\n])' : '^';
    if (anchor === '$') return flags.multiline ? '(?![^\\n])' : '(?=\\n?$)';
    if (anchor === '\\A' || anchor === '\\Z') return anchor === '\\A' ? '^' : '$';
    const word = `[${categoryMembers('w', flags)}]`;
    const boundary = `(?<=${word})(?!${word})|(?<!${word})(?=${word})`;
    return anchor === '\\b' ? `(?:${boundary})` : `(?!${boundary})`;
  }

  #readRepeated(flags: RegexFlags): string {
    const scanner = this.#scanner;
    if (scanner.match(QUANTIFIER)) throw badPattern(scanner, 'nothing to repeat');
    const atom = this.#readAtom(flags);
    this.#skipIgnored(flags);
    const quantifier = scanner.match(QUANTIFIER)?.replace('{,', '{0,');
    if (quantifier === undefined) return atom;
    const manner = scanner.match(/[+?]/y);
    // RegExp's `?` refuses an empty match, and so would leave the group of `(.*)?` unset.
    const optional = manner === '?' ? `(?:|${atom})` : `(?:${atom}|)`;
    const repeated = quantifier === '?' ? optional : `(?:${atom})${quantifier}${manner === '?' ? '?' : ''}`;
    return manner === '+' ? this.#atomic(repeated) : repeated;
  }

  #readAtom(flags: RegexFlags): string {
    const scanner = this.#scanner;
    const fold = this.#spellsCases && flags.ignoreCase === true;
    if (scanner.accept('.')) return flags.dotAll ? '[^]' : '[^\\n]';
    if (scanner.accept('[')) return readClass(scanner, flags, fold);
    if (scanner.accept('(')) return this.#readGroup(flags);
    const category = scanner.match(/\\[dsw]/iy)?.charAt(1);
    if (category) return `[${/[DSW]/.test(category) ? '^' : ''}${categoryMembers(category, flags)}]`;
    const reference = scanner.match(/\\(?![0-7]{3})[1-9]\d?/y);
    if (reference) return this.#reference(Number(reference.slice(1)));
    const code = readCharacter(scanner);
    return fold ? `[${rangeMembers(code, code, true)}]` : rangeMembers(code, code, false);
  }

  #readGroup(flags: RegexFlags): string {
    const scanner = this.#scanner;
    const reference = scanner.match(/\?P=[^)]*\)/y);
    if (reference) return this.#reference(this.#groupNames.get(reference.slice(3, -1)));
    if (scanner.accept('?>')) return this.#atomic(this.#readBody(flags));
    const lookaround = scanner.match(/\?<?[=!]/y);
    if (lookaround) return `(${lookaround}${this.#readBody(flags)})`;
    const [on, off = ''] = scanner.match(/\?[aimsux]*(?:-[imsx]+)?:/y)?.split('-') ?? [];
    if (on) return `(?:${this.#readBody(withFlags(withFlags(flags, on, true), off, false))})`;
    const name = scanner.match(/\?P<[\p{L}_][\p{L}\p{N}_]*>/uy)?.slice(3, -1);
    if (scanner.accept('?(')) throw badPattern(scanner, 'conditional groups are not supported');
    if (name === undefined && scanner.accept('?')) throw badPattern(scanner, 'unknown extension');
    if (name && this.#groupNames.has(name)) throw badPattern(scanner, `redefinition of group name '${name}'`);
    const number = ++this.#groupCount;
    if (name) this.#groupNames.set(name, number);
    return `(?<g${number}>${this.#readBody(flags)})`;
  }

  #readBody(flags: RegexFlags): string {
    const body = this.#readAlternatives(flags);
    if (!this.#scanner.accept(')')) throw badPattern(this.#scanner, 'missing ), unterminated subpattern');
    return body;
  }

  #reference(number: number | undefined): string {
    if (number === undefined || number > this.#groupCount) throw badPattern(this.#scanner, 'invalid group reference');
    return `\\k<g${number}>`;
  }

  /** Emulates an atomic group with a lookahead, which never backtracks. */
  #atomic(source: string): string {
    const name = `atomic${++this.#atomicCount}`;
    return `(?:(?=(?<${name}>${source}))\\k<${name}>)`;
  }
}
