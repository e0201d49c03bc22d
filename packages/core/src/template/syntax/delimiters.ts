import { WHITESPACE } from '../../values/index.js';
import type { Dialect } from './dialect.js';

/** The patterns that open and close tags. A closing one also takes the whitespace that its tag removes. */
export interface Delimiters {
  /** The group that matched names the kind of tag; `sign` is its `-` or `+`. */
  readonly opening: RegExp;
  readonly raw: RegExp;
  readonly rawEnd: RegExp;
  readonly commentEnd: RegExp;
  readonly blockEnd: RegExp;
  readonly variableEnd: RegExp;
}

const SPACE = `[${WHITESPACE}]*`;
const cache = new WeakMap<Dialect, Delimiters>();

export function delimitersOf(dialect: Dialect): Delimiters {
  const delimiters = cache.get(dialect) ?? build(dialect);
  cache.set(dialect, delimiters);
  return delimiters;
}

function build(dialect: Dialect): Delimiters {
  const closing = (end: string): string =>
    `(?:\\+${quote(end)}|-${quote(end)}${SPACE}|${quote(end)}${dialect.trim_blocks ? '\\n?' : ''})`;
  const [blockEnd, variableEnd] = [quote(dialect.block_end_string), quote(dialect.variable_end_string)];
  const blockStart = quote(dialect.block_start_string);
  return {
    opening: new RegExp(`(?:${openings(dialect).join('|')})(?<sign>[-+]?)`, 'g'),
    raw: new RegExp(`\\s*raw\\s*(?:-${blockEnd}${SPACE}|${blockEnd})`, 'y'),
    rawEnd: new RegExp(`${blockStart}(?<sign>[-+]?)\\s*endraw\\s*${closing(dialect.block_end_string)}`, 'g'),
    commentEnd: new RegExp(closing(dialect.comment_end_string), 'g'),
    blockEnd: new RegExp(closing(dialect.block_end_string), 'y'),
    variableEnd: new RegExp(`-${variableEnd}${SPACE}|${variableEnd}`, 'y'),
  };
}

/** Longest first, since one may begin with another. */
function openings(dialect: Dialect): string[] {
  const kinds = [
    { kind: 'comment', before: '', text: dialect.comment_start_string },
    { kind: 'block', before: '', text: dialect.block_start_string },
    { kind: 'variable', before: '', text: dialect.variable_start_string },
    { kind: 'lineStatement', before: '(?<![^\\n])[ \\t\\v]*', text: dialect.line_statement_prefix },
    { kind: 'lineComment', before: '(?<![^\\S\\n])[^\\S\\n]*', text: dialect.line_comment_prefix },
  ];
  return kinds
    .filter(({ text }) => text !== '')
    .sort((a, b) => b.text.length - a.text.length)
    .map(({ kind, before, text }) => `(?<${kind}>${before}${quote(text)})`);
}

function quote(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
