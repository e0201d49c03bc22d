import { decodeEscapes } from './literal.js';
import { Scanner } from './scanner.js';

export interface KeyValues {
  readonly pairs: ReadonlyMap<string, string>;
  /** The text that is left when the pairs are taken out, with its own spacing. */
  readonly rest: string;
}

const JINJA_BLOCK = /\{\{[\s\S]*?\}\}|\{%[\s\S]*?%\}|\{#[\s\S]*?#\}/y;
const QUOTED = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\\]*(?:\\[\s\S][^'\\]*)*'/y;
const OTHER = /[^\s"'{\\]+|\\["']|\S/y;

/**
 * Reads Ansible's `key=value` notation. Quotes and Jinja blocks hold a word together; a quote that is
 * never closed is an ordinary character, so that a script with an apostrophe in a comment still runs.
 */
export function parseKeyValues(text: string, isKey: (key: string) => boolean = () => true): KeyValues {
  const scanner = new Scanner(text);
  const pairs = new Map<string, string>();
  let rest = '';
  while (!scanner.atEnd) {
    const gap = scanner.match(/\s*/y) ?? '';
    const word = readWord(scanner);
    const key = keyOf(word);
    if (key !== undefined && isKey(key)) {
      pairs.set(key, unquote(decodeEscapes(word.slice(key.length + 1)).trim()));
      // A pair takes one space with it.
      if (rest !== '') rest += /^ +(?= $)/.exec(gap)?.[0] ?? '';
    } else {
      rest += pairs.size > 0 && rest === '' ? word : gap + word;
    }
  }
  return { pairs, rest };
}

function readWord(scanner: Scanner): string {
  const start = scanner.offset;
  while (scanner.match(JINJA_BLOCK) ?? scanner.match(QUOTED) ?? scanner.match(OTHER));
  return scanner.text.slice(start, scanner.offset);
}

/** What stands before a word's first `=`. One inside a Jinja block does not count. */
function keyOf(word: string): string | undefined {
  const scanner = new Scanner(word);
  while (scanner.match(JINJA_BLOCK) ?? scanner.match(/[^=\\{]+|\\[\s\S]|\{/y));
  return scanner.offset > 0 && word[scanner.offset] === '=' ? word.slice(0, scanner.offset) : undefined;
}

function unquote(text: string): string {
  return /^(["'])[\s\S]*\1$/.test(text) ? text.slice(1, -1) : text;
}
