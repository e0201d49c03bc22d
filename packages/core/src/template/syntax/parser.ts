import { TemplateSyntaxError } from './dialect.js';
import { BaseParser, type Token } from './nunjucks.js';

/** The token stream that the grammar's functions read. nunjucks supplies its lookahead. */
export class Parser extends BaseParser {
  get offset(): number {
    return this.peekToken().offset;
  }

  /** Whether one of these operators or words is next. */
  at(...texts: readonly string[]): boolean {
    const { type, value } = this.peekToken();
    return (type === 'operator' || type === 'symbol') && texts.includes(value);
  }

  accept(text: string): boolean {
    return this.skipValue('operator', text) || this.skipSymbol(text);
  }

  acceptOneOf<const T extends string>(texts: readonly T[]): T | undefined {
    return this.at(...texts) ? texts.find((text) => this.accept(text)) : undefined;
  }

  require(text: string): void {
    if (!this.accept(text)) throw this.expected(`'${text}'`);
  }

  requireName(): string {
    if (this.peekToken().type !== 'symbol') throw this.expected('a name');
    return this.nextToken().value;
  }

  requireEnd(type: 'variable-end' | 'block-end'): void {
    if (!this.skip(type))
      throw this.expected(type === 'block-end' ? 'the end of the tag' : 'the end of the expression');
  }

  /** Members with commas between them, and perhaps after them, up to and including `close`. */
  readSeparated<T>(close: string, read: () => T): T[] {
    const members: T[] = [];
    while (!this.accept(close)) {
      members.push(read());
      if (!this.accept(',') && !this.at(close)) throw this.expected(`',' or '${close}'`);
    }
    return members;
  }

  expected(what: string): TemplateSyntaxError {
    return new TemplateSyntaxError(`expected ${what}, but found ${describe(this.peekToken())}`, this.offset);
  }
}

function describe({ type, value }: Token): string {
  if (type === 'string') return 'a string';
  return value === '' ? 'the end of the text' : `'${value}'`;
}
