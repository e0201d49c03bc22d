import { checkLimit } from '../../errors/index.js';
import { OMIT, toText, Undefined, type Value } from '../../values/index.js';
import { finish } from './finish.js';

export interface Inspector {
  /** Receives each value that a template prints, and may replace it. */
  value(value: Value): Value;
  /** Returns the text that ends a template which an error cut short, or rethrows the error. */
  fault?(error: unknown): string;
}

/** What a body prints. A lone value keeps its type; several become text. */
export class Output {
  /** Set after `extends`, from which point a template prints nothing. */
  muted = false;
  readonly #pieces: Value[] = [];
  #length = 0;

  constructor(readonly inspect?: Inspector | undefined) {}

  /** Text of the template itself. */
  write(text: string): void {
    if (!this.muted) this.#add(text);
  }

  print(computed: Value): void {
    if (this.muted) return;
    const value = this.inspect === undefined ? computed : this.inspect.value(computed);
    if (value instanceof Undefined) throw value.toError();
    if (value !== null) this.#add(value);
  }

  #add(piece: Value): void {
    this.#length += typeof piece === 'string' ? piece.length : 1;
    if (this.#pieces.push(piece) > 1) checkLimit('text length', this.#length, 'What the template prints');
  }

  result(): Value {
    return this.#pieces.length <= 1 ? (this.#pieces[0] ?? null) : this.#pieces.map(printed).join('');
  }
}

/** A value as it appears within text. */
export function printed(value: Value): string {
  if (typeof value === 'string') return value;
  if (value === null || value === OMIT) return '';
  return toText(
    finish(value, (other) => (other instanceof Undefined ? other : other.text()), {
      inText: !(value instanceof Uint8Array),
    }),
  );
}
