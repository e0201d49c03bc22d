/** Work of one name runs one piece after another, in the order of asking. */
export class Turns {
  readonly #last = new Map<string, Promise<unknown>>();

  get areOver(): boolean {
    return this.#last.size === 0;
  }

  async take<T>(name: string, work: () => Promise<T>): Promise<T> {
    const turn = this.#last.get(name)?.then(work, work) ?? work();
    this.#last.set(name, turn);
    try {
      return await turn;
    } finally {
      if (this.#last.get(name) === turn) this.#last.delete(name);
    }
  }
}
