const BYTE_ORDER_MARK = '\ufeff';

/** A text as lines that keep their ends. A byte order mark stays first, and belongs to no line. */
export class Lines {
  readonly #mark: string;
  readonly #lines: string[];

  constructor(text: string) {
    this.#mark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.#lines = text.slice(this.#mark.length).match(/[^\n]*\n|[^\n]+/g) ?? [];
  }

  get length(): number {
    return this.#lines.length;
  }

  /** The lines as patterns see them, with CRLF as LF. */
  all(): string[] {
    return this.#lines.map(withLineFeed);
  }

  /** Replaces `count` lines with `added`. If only their line endings differ, the old lines are kept. */
  splice(start: number, count: number, added: readonly string[]): void {
    const old = this.#lines.slice(start, start + count);
    if (old.map(withLineFeed).join('') === added.map(withLineFeed).join('')) return;
    if (added.length > 0 && this.#lines[start - 1]?.endsWith('\n') === false) this.#lines[start - 1] += '\n';
    this.#lines.splice(start, count, ...added);
  }

  toString(): string {
    return this.#mark + this.#lines.join('');
  }
}

function withLineFeed(line: string): string {
  return line.endsWith('\r\n') ? `${line.slice(0, -2)}\n` : line;
}

export function terminated(text: string): string {
  return text.endsWith('\n') ? text : `${text}\n`;
}

export function withoutEnd(line: string): string {
  return line.replace(/[\r\n]+$/, '');
}
