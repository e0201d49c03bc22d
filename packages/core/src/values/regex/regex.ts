import { ValueError } from '../../errors/index.js';
import { Backtracker } from './backtracker.js';
import type { RegexFlags } from './characters.js';
import { compileReplacement, RegexMatch, type Replacer } from './match.js';
import { type Translation, translate } from './translate.js';
import { needsPythonRules, parseSource } from './tree.js';

type Matcher = RegExp | Backtracker;

const CACHE_SIZE = 1000;
const cache = new Map<string, Regex>();

/** Python's `re.compile`. It is cached, and throws a `ValueError` for a bad pattern. */
export function regex(pattern: string, flags: RegexFlags = {}): Regex {
  const { ignoreCase, multiline, dotAll, verbose, ascii } = flags;
  const key = [ignoreCase, multiline, dotAll, verbose, ascii].map((flag) => (flag ? 1 : 0)).join('') + pattern;
  let compiled = cache.get(key);
  if (compiled === undefined) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    compiled = new Regex(pattern, translate(pattern, flags));
    cache.set(key, compiled);
  }
  return compiled;
}

/** Python's `re.escape`. */
export function escapeRegex(text: string): string {
  return text.replace(/[()[\]{}?*+\-|^$\\.&~# \t\n\r\v\f]/g, '\\$&');
}

export class Regex {
  readonly #translation: Translation;
  readonly #anywhere: Matcher;
  #atStart: Matcher | undefined;
  #whole: Matcher | undefined;
  #notEmpty: Matcher | undefined;

  constructor(
    readonly pattern: string,
    translation: Translation,
  ) {
    this.#translation = translation;
    this.#anywhere = this.#build('', '', 'g');
  }

  get groupCount(): number {
    return this.#translation.groupCount;
  }

  search(text: string): RegexMatch | undefined {
    return this.#exec(this.#anywhere, text, 0);
  }

  /** A match at the start of the text. */
  match(text: string): RegexMatch | undefined {
    this.#atStart ??= this.#build('', '', 'y');
    return this.#exec(this.#atStart, text, 0);
  }

  fullMatch(text: string): RegexMatch | undefined {
    this.#whole ??= this.#build('', '$', 'y');
    return this.#exec(this.#whole, text, 0);
  }

  /** Python's `finditer`. A `count` of 0 means all, and a negative one none. */
  findAll(text: string, count = 0): RegexMatch[] {
    if (count < 0) return [];
    const matches: RegexMatch[] = [];
    for (let match = this.search(text); match !== undefined; match = this.#next(text, match)) {
      if (matches.push(match) === count) break;
    }
    return matches;
  }

  /** The pieces between matches, and each match's groups. */
  split(text: string, count = 0): (string | undefined)[] {
    const matches = this.findAll(text, count);
    const pieces = matches.flatMap((match, at) => [text.slice(matches[at - 1]?.end, match.start), ...match.groups()]);
    return [...pieces, text.slice(matches.at(-1)?.end)];
  }

  sub(replacement: string | Replacer, text: string, count = 0): string {
    return this.subn(replacement, text, count).text;
  }

  /** As `sub`, with the number of replacements made. */
  subn(replacement: string | Replacer, text: string, count = 0): { text: string; count: number } {
    const replace = typeof replacement === 'string' ? compileReplacement(replacement, this.#translation) : replacement;
    const matches = this.findAll(text, count);
    const pieces = matches.map((match, at) => text.slice(matches[at - 1]?.end, match.start) + replace(match));
    return { text: pieces.join('') + text.slice(matches.at(-1)?.end), count: matches.length };
  }

  #next(text: string, { start, end }: RegexMatch): RegexMatch | undefined {
    if (end > start) return this.#exec(this.#anywhere, text, end);
    if (end === text.length) return undefined;
    const step = (text.codePointAt(end) ?? 0) > 0xffff ? 2 : 1;
    return this.#longerMatch(text, end) ?? this.#exec(this.#anywhere, text, end + step);
  }

  /** After an empty match Python tries for a longer one at the same place, which only `|` or laziness can hide. */
  #longerMatch(text: string, offset: number): RegexMatch | undefined {
    if (!/\||[*?}]\?/.test(this.pattern)) return undefined;
    this.#notEmpty ??= this.#build('(?=(?<rest>[^]*))', '(?!\\k<rest>)', 'y');
    return this.#exec(this.#notEmpty, text, offset);
  }

  #exec(expression: Matcher, text: string, offset: number): RegexMatch | undefined {
    expression.lastIndex = offset;
    for (let found = expression.exec(text); found !== null; found = expression.exec(text)) {
      // V8 lets a negative lookaround succeed between the two halves of a character.
      if ((text.codePointAt(found.index - 1) ?? 0) <= 0xffff) return new RegexMatch(found, this.#translation);
      expression.lastIndex = found.index + 1;
    }
    return undefined;
  }

  #build(before: string, after: string, mode: 'g' | 'y'): Matcher {
    const { source, ignoreCase } = this.#translation;
    try {
      const native = new RegExp(`${before}(?:${source})${after}`, `${mode}u${ignoreCase ? 'i' : ''}`);
      return needsPythonRules(parseSource(source)) ? new Backtracker(native) : native;
    } catch (cause) {
      const reason = String(cause).split(': ').at(-1);
      throw new ValueError('invalid-regex', `Invalid regular expression '${this.pattern}': ${reason}.`, { cause });
    }
  }
}
