type MemoResult = { readonly value: unknown } | { readonly error: unknown };

/**
 * Thrown to abort a render attempt so that it restarts. It is not an `Error`, and only the render's loop catches it.
 */
export class RenderRestart {
  constructor(readonly done?: Promise<void>) {}
}

/** Memoizes a render's lookups, random choices and clock readings, so that a restarted render gets the same results. */
export class RenderMemo {
  /** How many results have been returned. A computation that leaves this unchanged is pure. */
  uses = 0;
  readonly #entries = new Map<string, { readonly outcomes: MemoResult[]; next: number }>();

  constructor(private readonly beforeEffect?: () => void) {}

  rewind(): void {
    for (const entry of this.#entries.values()) entry.next = 0;
  }

  once<T>(key: string, compute: () => T): T {
    return this.#replay(key, (outcomes) => {
      try {
        outcomes.push({ value: compute() });
      } catch (error) {
        if (error instanceof RenderRestart) throw error;
        outcomes.push({ error });
      }
    });
  }

  wait<T>(key: string, work: () => Promise<T>): T {
    return this.#replay(key, (outcomes) => {
      const outcome = work().then(
        (value): MemoResult => ({ value }),
        (error: unknown): MemoResult => ({ error }),
      );
      throw new RenderRestart(outcome.then((result) => void outcomes.push(result)));
    });
  }

  #replay<T>(key: string, record: (outcomes: MemoResult[]) => void): T {
    this.beforeEffect?.();
    const entry = this.#entries.get(key) ?? { outcomes: [], next: 0 };
    this.#entries.set(key, entry);
    if (entry.next === entry.outcomes.length) record(entry.outcomes);
    this.uses++;
    const outcome = entry.outcomes[entry.next++] ?? { value: undefined };
    if ('error' in outcome) throw outcome.error;
    return outcome.value as T;
  }
}
