import type { Leaf } from '../../playbook/index.js';
import { compareText } from '../../values/index.js';

interface TaskSupport {
  readonly hasError: boolean;
  /** The modules and plugins that need the bridge. */
  readonly needsBridge: readonly string[];
}

/** Counts how the tasks would run. A task that several plays or includes reach counts once, with its worst result. */
export class SupportSummary {
  readonly #tasks = new Map<string, TaskSupport>();
  readonly #unfollowed = new Map<string, Leaf>();

  note(place: string, { hasError, needsBridge }: TaskSupport): void {
    const known = this.#tasks.get(place);
    this.#tasks.set(place, {
      hasError: hasError || known?.hasError === true,
      needsBridge: [...new Set([...(known?.needsBridge ?? []), ...needsBridge])],
    });
  }

  noteUnfollowed(include: Leaf): void {
    this.#unfollowed.set(String(include.position), include);
  }

  get unfollowed(): Leaf[] {
    return [...this.#unfollowed.values()];
  }

  get counts(): { native: number; bridged: number; cannotRun: number } {
    const runnable = [...this.#tasks.values()].filter(({ hasError }) => !hasError);
    const native = runnable.filter(({ needsBridge }) => needsBridge.length === 0).length;
    return { native, bridged: runnable.length - native, cannotRun: this.#tasks.size - runnable.length };
  }

  /** The modules and plugins that need the bridge. */
  get needsBridge(): string[] {
    return [...new Set([...this.#tasks.values()].flatMap(({ needsBridge }) => needsBridge))].sort(compareText);
  }
}
