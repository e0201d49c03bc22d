import type { Leaf } from '../../playbook/index.js';
import { compareText } from '../../values/index.js';

interface Entry {
  readonly isBroken: boolean;
  /** The modules and plugins for which it needs Ansible. */
  readonly foreign: readonly string[];
}

/** How each task would run. One that several plays or includes reach counts once, at its worst. */
export class Tally {
  readonly #tasks = new Map<string, Entry>();
  readonly #unfollowed = new Map<string, Leaf>();

  note(place: string, { isBroken, foreign }: Entry): void {
    const known = this.#tasks.get(place);
    this.#tasks.set(place, {
      isBroken: isBroken || known?.isBroken === true,
      foreign: [...new Set([...(known?.foreign ?? []), ...foreign])],
    });
  }

  noteUnfollowed(include: Leaf): void {
    this.#unfollowed.set(String(include.position), include);
  }

  get unfollowed(): Leaf[] {
    return [...this.#unfollowed.values()];
  }

  get counts(): { native: number; bridged: number; cannotRun: number } {
    const sound = [...this.#tasks.values()].filter(({ isBroken }) => !isBroken);
    const native = sound.filter(({ foreign }) => foreign.length === 0).length;
    return { native, bridged: sound.length - native, cannotRun: this.#tasks.size - sound.length };
  }

  /** The names for which Ansible is needed. */
  get foreign(): string[] {
    return [...new Set([...this.#tasks.values()].flatMap(({ foreign }) => foreign))].sort(compareText);
  }
}
