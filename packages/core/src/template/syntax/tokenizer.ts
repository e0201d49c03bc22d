import { decodeEscapes } from '../../values/index.js';
import { strip } from '../python/text.js';
import { type Delimiters, delimitersOf } from './delimiters.js';
import { type Dialect, TemplateSyntaxError } from './dialect.js';
import { BaseTokenizer, type Token, type TokenType } from './nunjucks.js';

export interface TokenizerOptions {
  readonly dialect: Dialect;
  readonly start: number;
  /** In a playbook's own strings, a backslash in a literal between `{{ }}` is just a backslash. */
  readonly keepsBackslashes: boolean;
  /** The text is one expression, with no tags around it. */
  readonly bare: boolean;
}

interface OpenTag {
  readonly type: 'variable-end' | 'block-end';
  readonly end: RegExp;
}

const DIGITS = '\\d+(?:_\\d+)*';
const FLOAT = `(?<!\\.)${DIGITS}(?:(?:\\.${DIGITS})?e[+-]?${DIGITS}|\\.${DIGITS})`;
const CODE: readonly (readonly [TokenType, RegExp])[] = [
  ['symbol', /[\p{XID_Start}_]\p{XID_Continue}*/uy],
  ['operator', /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,;]/y],
  ['string', /'[^'\\]*(?:\\[\s\S][^'\\]*)*'|"[^"\\]*(?:\\[\s\S][^"\\]*)*"/y],
  ['number', new RegExp(`${FLOAT}|0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\\da-f])+|[1-9](?:_?\\d)*|0(?:_?0)*`, 'iy')],
];
const LINE_END: OpenTag = { type: 'block-end', end: /\s*(?:\n|$)/y };
const TEXT_END: OpenTag = { type: 'variable-end', end: /$/y };

/**
 * Jinja2's lexical rules, for text whose lines end in `\n`. Comments and whitespace control are handled here, and
 * produce no tokens.
 */
export class Tokenizer extends BaseTokenizer {
  readonly #options: TokenizerOptions;
  readonly #delimiters: Delimiters;
  readonly #pending: Token[] = [];
  #tag: OpenTag | undefined;
  /** Open brackets: the `}}` of a nested dict does not end a tag. */
  #depth = 0;

  constructor(text: string, options: TokenizerOptions) {
    super(text);
    this.index = options.start;
    this.#options = options;
    this.#delimiters = delimitersOf(options.dialect);
    this.#tag = options.bare ? TEXT_END : undefined;
  }

  override nextToken(): Token {
    while (this.#pending.length === 0 && this.#tag === undefined && !this.isFinished()) this.#readText();
    return this.#pending.shift() ?? (this.#tag === undefined ? this.#end() : this.#readCode(this.#tag));
  }

  #end(): Token {
    return { type: 'end', value: '', offset: this.str.length };
  }

  #readText(): void {
    const start = this.index;
    const opening = this.#match(this.#delimiters.opening);
    this.#pushData(start, opening);
    if (opening === undefined) return;
    const { comment, block, variable, lineComment } = opening.groups ?? {};
    if (lineComment) this.#match(/[^\n]*/y);
    else if (comment) this.#skipTo(this.#delimiters.commentEnd, 'the comment is never closed', opening);
    else if (block && this.#match(this.#delimiters.raw)) this.#readRaw(opening);
    else if (variable)
      this.#open('variable-start', { type: 'variable-end', end: this.#delimiters.variableEnd }, opening);
    else this.#open('block-start', block ? { type: 'block-end', end: this.#delimiters.blockEnd } : LINE_END, opening);
  }

  #readRaw(opening: RegExpExecArray): void {
    const start = this.index;
    this.#pushData(start, this.#skipTo(this.#delimiters.rawEnd, "'raw' has no 'endraw'", opening));
  }

  #open(type: TokenType, tag: OpenTag, opening: RegExpExecArray): void {
    this.#pending.push({ type, value: opening[0], offset: opening.index });
    this.#tag = tag;
  }

  /** The text from `start` up to a tag, less the whitespace that the tag removes. */
  #pushData(start: number, tag: RegExpExecArray | undefined): void {
    let text = this.str.slice(start, tag?.index);
    const { sign, variable } = tag?.groups ?? {};
    if (tag === undefined) this.index = this.str.length;
    else if (sign === '-') text = strip(text, undefined, 'end');
    else if (sign === '' && !variable && this.#options.dialect.lstrip_blocks) text = this.#withoutIndent(text, start);
    if (text !== '') this.#pending.push({ type: 'data', value: this.#withNewlines(text), offset: start });
  }

  #withoutIndent(text: string, start: number): string {
    const line = text.lastIndexOf('\n') + 1;
    const startsLine = line > 0 || start === 0 || this.str[start - 1] === '\n';
    return startsLine && strip(text.slice(line)) === '' ? text.slice(0, line) : text;
  }

  #readCode(tag: OpenTag): Token {
    for (;;) {
      const offset = this.index;
      const end = this.#depth === 0 ? this.#match(tag.end) : undefined;
      if (end !== undefined) {
        this.#tag = undefined;
        return { type: tag.type, value: end[0].trim(), offset };
      }
      if (this.#match(/\s+/y) === undefined) return this.isFinished() ? this.#end() : this.#readWord(tag);
    }
  }

  #readWord(tag: OpenTag): Token {
    const offset = this.index;
    for (const [type, pattern] of CODE) {
      const value = this.#match(pattern)?.[0];
      if (value === undefined) continue;
      if (type === 'operator') this.#depth += '([{'.includes(value) ? 1 : ')]}'.includes(value) ? -1 : 0;
      return { type, value: type === 'string' ? this.#stringValue(value, tag) : value, offset };
    }
    const character = this.str.charAt(offset);
    throw new TemplateSyntaxError(
      /["']/.test(character) ? 'a quote is never closed' : `unexpected '${character}'`,
      offset,
    );
  }

  #stringValue(literal: string, tag: OpenTag): string {
    const body = this.#withNewlines(literal.slice(1, -1));
    return this.#options.keepsBackslashes && tag.type === 'variable-end' ? body : decodeEscapes(body);
  }

  #withNewlines(text: string): string {
    const newline = this.#options.dialect.newline_sequence;
    return newline === '\n' ? text : text.replaceAll('\n', newline);
  }

  #skipTo(end: RegExp, fault: string, opening: RegExpExecArray): RegExpExecArray {
    const found = this.#match(end);
    if (found === undefined) throw new TemplateSyntaxError(fault, opening.index);
    return found;
  }

  #match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.index;
    const found = pattern.exec(this.str) ?? undefined;
    if (found !== undefined) this.index = pattern.lastIndex;
    return found;
  }
}
