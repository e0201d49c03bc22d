/** The output text, and the position in its current line. */
export class LineWriter {
  text = '';
  column = 0;
  /** Where continuation lines start; -1 outside any node. */
  indent = -1;
  /** Whether the line so far is only indentation and `-`, `?` or `:` markers. */
  inMargin = true;
  /** A block scalar that keeps its blank lines needs `...` after it. */
  openEnded = false;
  #afterSpace = true;

  constructor(
    readonly step: number,
    readonly width: number,
    readonly lineBreak: string,
  ) {}

  get isFull(): boolean {
    return this.column > this.width;
  }

  /** Joins text to what is before it. A character counts as one column. */
  put(text: string): void {
    this.text += text;
    this.column += text.length;
    this.#afterSpace = false;
    this.inMargin = false;
  }

  /** Writes text that needs a space before it. */
  word(text: string): void {
    this.put(this.#afterSpace ? text : ` ${text}`);
  }

  open(bracket: string): void {
    this.word(bracket);
    this.#afterSpace = true;
  }

  /** Writes `-`, `?` or `:` on a new line. A collection may start on that same line. */
  marker(text: string): void {
    this.startLine();
    this.word(text);
    this.inMargin = true;
  }

  endLine(character = '\n'): void {
    this.text += character === '\n' ? this.lineBreak : character;
    this.column = 0;
    this.inMargin = true;
    this.#afterSpace = true;
  }

  /** Moves to the indentation, on a new line unless this one has room before it. */
  startLine(): void {
    const indent = Math.max(0, this.indent);
    if (!this.inMargin || this.column > indent || (this.column === indent && !this.#afterSpace)) this.endLine();
    this.text += ' '.repeat(indent - this.column);
    this.column = indent;
    this.#afterSpace = true;
  }

  indented(indent: number, write: () => void): void {
    const outer = this.indent;
    this.indent = indent;
    write();
    this.indent = outer;
  }

  /** The indentation of a scalar or a flow collection here. */
  get innerIndent(): number {
    return Math.max(0, this.indent) + this.step;
  }
}
