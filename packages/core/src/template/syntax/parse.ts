import { DEFAULT_DIALECT, type Dialect, readHeader } from './dialect.js';
import { readExpression } from './expressions.js';
import { Parser } from './parser.js';
import { readStatements } from './statements.js';
import { Tokenizer } from './tokenizer.js';
import type { Body, Expr } from './tree.js';

export interface ParsedTemplate {
  readonly body: Body;
  readonly dialect: Dialect;
}

/** Offsets in the syntax tree refer to this normalised text. */
export function withUnixNewlines(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** A template file is given its dialect. A string in a playbook has none, and keeps its backslashes. */
export function parseTemplate(source: string, fileDialect?: Dialect): ParsedTemplate {
  const text = withUnixNewlines(source);
  const { dialect, start } = readHeader(text, fileDialect ?? DEFAULT_DIALECT);
  const trimmed = text.endsWith('\n') && !dialect.keep_trailing_newline ? text.slice(0, -1) : text;
  const tokenizer = new Tokenizer(trimmed, { dialect, start, keepsBackslashes: !fileDialect, bare: false });
  return { body: readStatements(new Parser(tokenizer)), dialect };
}

export function parseExpression(text: string): Expr {
  const options = { dialect: DEFAULT_DIALECT, start: 0, keepsBackslashes: false, bare: true };
  const parser = new Parser(new Tokenizer(withUnixNewlines(text), options));
  const expression = readExpression(parser);
  parser.requireEnd('variable-end');
  return expression;
}
