import { Scanner } from '../text/index.js';
import { decodeEscapes } from '../values/index.js';

/** Where the loader puts text that was given without `key=`. Ansible's name for it, which playbooks also write. */
export const FREE_FORM = '_raw_params';

export interface KeyValues {
  readonly pairs: ReadonlyMap<string, string>;
  /** The text that is left when the pairs are taken out, with its own spacing. */
  readonly rest: string;
}

const JINJA_BLOCK = /\{\{[\s\S]*?\}\}|\{%[\s\S]*?%\}|\{#[\s\S]*?#\}/y;
const QUOTED = /"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\\]*(?:\\[\s\S][^'\\]*)*'/y;
/** A tab does not end a word. */
const GAP = /[ \r\n]*/y;
const OTHER = /[^ \r\n"'{\\]+|\\["']|[^ \r\n]/y;
/** Octal escapes are not among them, since `\1` is a back reference. */
const ESCAPE = /\\(?:U[\da-fA-F]{8}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|[\\'"abfnrtv])/g;

/**
 * Reads Ansible's `key=value` notation. Quotes and Jinja blocks hold a word together; a quote that is
 * never closed is an ordinary character, so that a script with an apostrophe in a comment still runs.
 */
export function parseKeyValues(text: string, isKey: (key: string) => boolean = () => true): KeyValues {
  const pairs = new Map<string, string>();
  let rest = '';
  for (const { gap, word } of wordsOf(text)) {
    const key = keyOf(word);
    if (key !== undefined && isKey(key)) {
      pairs.set(
        key.trim(),
        unquote(
          word
            .slice(key.length + 1)
            .replace(ESCAPE, decodeEscapes)
            .trim(),
        ),
      );
      // Removing a pair also removes one space.
      if (rest !== '') rest += /^ +(?= $)/.exec(gap)?.[0] ?? '';
    } else {
      const plain = key === undefined ? word.replaceAll('\\=', '=') : word;
      rest += pairs.size > 0 && rest === '' ? plain : gap + plain;
    }
  }
  return { pairs, rest };
}

/** Each word with the white space before it. A lone backslash is a line continuation, not a word. */
function* wordsOf(text: string): Generator<{ gap: string; word: string }> {
  const scanner = new Scanner(text);
  let isContinued = false;
  while (!scanner.atEnd) {
    const space = scanner.match(GAP) ?? '';
    const word = readWord(scanner);
    const gap: string = isContinued ? space.replace(/\r?\n/, '') : space;
    isContinued = word === '\\' || (isContinued && gap === space);
    if (word !== '\\') yield { gap: gap === '' && space !== '' && word !== '' ? ' ' : gap, word };
    else if (gap.includes('\n')) yield { gap, word: '' };
  }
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
