import { checkLimit } from '../../errors/index.js';

/**
 * Calls up to this depth are not counted, since ordinary loops make any number of them. Runaway recursion goes deeper.
 */
const SHALLOW = 8;
const HINT = { hint: 'Look for a variable, macro or included template that contains itself.' };

/** Enforces the limits on one render attempt, which blocks the whole process while it runs. */
export class RenderLimits {
  #depth = 0;
  #calls = 0;
  #passes = 0;

  /** Counts a nested template, macro or block. */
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
