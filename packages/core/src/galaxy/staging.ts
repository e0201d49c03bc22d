import { lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Planned } from './context.js';

/** A hidden folder inside the one that is installed into, so that a rename puts each thing in place whole. */
export class Staging {
  #root: string | undefined;
  #count = 0;

  constructor(readonly destination: string) {}

  /** A name that is not yet taken. */
  fresh(): string {
    if (this.#root === undefined) {
      mkdirSync(this.destination, { recursive: true });
      this.#root = mkdtempSync(join(this.destination, '.tsible-'));
    }
    return join(this.#root, String(++this.#count));
  }

  discard(): void {
    if (this.#root !== undefined) rmSync(this.#root, { recursive: true, force: true });
  }
}

/** Puts all in place or, if one cannot be, none. */
export function commit(plans: readonly Planned[], stagingOf: (plan: Planned) => Staging): void {
  const done: [from: string, to: string][] = [];
  const move = (from: string, to: string): void => {
    renameSync(from, to);
    done.push([from, to]);
  };
  try {
    for (const plan of plans) {
      if (plan.staged === undefined) continue;
      mkdirSync(dirname(plan.path), { recursive: true });
      if (lstatSync(plan.path, { throwIfNoEntry: false })) move(plan.path, stagingOf(plan).fresh());
      move(plan.staged, plan.path);
    }
  } catch (error) {
    for (const [from, to] of done.reverse()) renameSync(to, from);
    throw error;
  }
}
