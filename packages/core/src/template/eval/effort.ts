import { checkLimit } from '../../errors/index.js';

/** Calls up to this depth are those of ordinary loops, however many. Runaway recursion lies below. */
const SHALLOW = 8;
const HINT = { hint: 'Look for a variable, macro or included template that contains itself.' };

/** Counts the work of one attempt at a render, which holds up the whole process while it lasts. */
export class Effort {
  #depth = 0;
  #calls = 0;
  #passes = 0;

  /** One template, macro or block within another. */
  call<T>(run: () => T): T {
    if (this.#depth >= SHALLOW) checkLimit('template calls', ++this.#calls, 'The template', HINT);
    checkLimit('template recursion', this.#depth + 1, 'The template', HINT);
    this.#depth++;
    try {
      return run();
    } finally {
      this.#depth--;
    }
  }

  loop(passes: number): void {
    this.#passes += passes;
    checkLimit('template loops', this.#passes, 'The template');
  }
}
