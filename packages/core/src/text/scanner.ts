/** A cursor over text, for the small hand-written readers. Patterns must be sticky. */
export class Scanner {
  offset = 0;

  constructor(readonly text: string) {}

  get atEnd(): boolean {
    return this.offset >= this.text.length;
  }

  /** Consumes and returns what matches here, if anything does. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    const found = pattern.exec(this.text)?.[0];
    if (found !== undefined) this.offset += found.length;
    return found;
  }

  /** Consumes the literal, if it is next. */
  accept(literal: string): boolean {
    const found = this.text.startsWith(literal, this.offset);
    if (found) this.offset += literal.length;
    return found;
  }
}
