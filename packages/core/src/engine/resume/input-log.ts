import type { RenderContext } from '../../template/index.js';
import type { Job } from '../task/job.js';
import type { Inputs } from './entries.js';
import { type InputDigests, watchInputs } from './inputs.js';

/** The inputs that one task has read on one host, each with its digest at the first read. */
export class InputLog {
  /** Reads through this context are logged. */
  readonly context: RenderContext;
  readonly #digests = new Map<string, string>();
  /** The loop's own list is left out, so that editing it does not make finished items uncertain. */
  readonly #ofItem = new Set<string>();
  readonly #storedWithItems = new Set<string>();

  constructor(digests: InputDigests, { runtime, leaf, host }: Job, context: RenderContext) {
    const place = { runtime, leaf, host, scope: context.scope };
    this.context = watchInputs(context, runtime, (key) => {
      if (!this.#digests.has(key)) this.#digests.set(key, digests.of(key, place));
      this.#ofItem.add(key);
    });
  }

  /** Takes over the inputs of an item that an earlier run finished. */
  add(inputs: Inputs = {}): void {
    for (const [key, digest] of Object.entries(inputs)) this.#digests.set(key, digest);
  }

  startItem(): void {
    this.#ofItem.clear();
  }

  /** The inputs read since `startItem`, except those that an earlier item has stored. */
  takeItem(): Inputs {
    const keys = [...this.#ofItem].filter((key) => !this.#storedWithItems.has(key));
    for (const key of keys) this.#storedWithItems.add(key);
    return Object.fromEntries(keys.map((key) => [key, this.#digests.get(key) ?? '']));
  }

  all(): Inputs {
    return Object.fromEntries(this.#digests);
  }
}
