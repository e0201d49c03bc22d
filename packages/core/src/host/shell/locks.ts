/** Named locks. Work under one name runs in the order in which it was requested. */
export class NamedLocks {
  readonly #last = new Map<string, Promise<unknown>>();

  get areFree(): boolean {
    return this.#last.size === 0;
  }

  async withLock<T>(name: string, work: () => Promise<T>): Promise<T> {
    const turn = this.#last.get(name)?.then(work, work) ?? work();
    this.#last.set(name, turn);
    try {
      return await turn;
    } finally {
      if (this.#last.get(name) === turn) this.#last.delete(name);
    }
  }
}
