// The only importer of nunjucks. These classes are its internals, so its version is pinned.
import lexer from 'nunjucks/src/lexer.js';
import parser from 'nunjucks/src/parser.js';

export type TokenType =
  | 'data'
  | 'variable-start'
  | 'variable-end'
  | 'block-start'
  | 'block-end'
  | 'symbol'
  | 'string'
  | 'number'
  | 'operator'
  | 'end';

export interface Token {
  readonly type: TokenType;
  readonly value: string;
  readonly offset: number;
}

interface TokenizerMembers {
  readonly str: string;
  index: number;
  isFinished(): boolean;
  nextToken(): Token;
}

interface ParserMembers {
  nextToken(): Token;
  peekToken(): Token;
  skip(type: TokenType): boolean;
  skipValue(type: TokenType, value: string): boolean;
  skipSymbol(name: string): boolean;
}

/** The class is not exported, so it is taken from an instance. */
export const BaseTokenizer = lexer.lex('').constructor as new (text: string) => TokenizerMembers;
export const BaseParser = parser.Parser as new (tokens: TokenizerMembers) => ParserMembers;
