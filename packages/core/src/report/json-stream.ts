import { toJson, type Value } from '../values/index.js';
import { withTextKeys } from './text/result.js';

const INDENT = '    ';

/** Writes an indented JSON document piece by piece. A member of an object has a key, and an item of a list has none. */
export class JsonStream {
  readonly #open: { readonly closer: string; isEmpty: boolean }[] = [];

  constructor(private readonly write: (text: string) => void) {}

  begin(opener: '{' | '[', key?: string): void {
    this.write(`${this.#lead(key)}${opener}`);
    this.#open.push({ closer: opener === '{' ? '}' : ']', isEmpty: true });
  }

  put(key: string, value: Value): void {
    this.putText(key, (write) => write(jsonText(value)));
  }

  /** Writes a member whose value `produce` supplies as `jsonText`, in any number of pieces. */
  putText(key: string, produce: (write: (piece: string) => void) => void): void {
    this.write(this.#lead(key));
    produce((piece) => this.write(piece.replaceAll('\n', this.#newline())));
  }

  end(): void {
    const { closer = '', isEmpty = true } = this.#open.pop() ?? {};
    this.write(`${isEmpty ? '' : this.#newline()}${closer}${this.#open.length === 0 ? '\n' : ''}`);
  }

  #lead(key: string | undefined): string {
    const parent = this.#open.at(-1);
    if (parent === undefined) return '';
    const comma = parent.isEmpty ? '' : ',';
    parent.isEmpty = false;
    return `${comma}${this.#newline()}${key === undefined ? '' : `${toJson(key)}: `}`;
  }

  #newline(): string {
    return `\n${INDENT.repeat(this.#open.length)}`;
  }
}

export function jsonText(value: Value): string {
  return toJson(withTextKeys(value), { indent: INDENT, sortKeys: true });
}
