import { lstatSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Planned } from './context.js';

/** A hidden directory inside the destination, so that each role or collection is installed by one atomic rename. */
export class Staging {
  #root: string | undefined;
  #count = 0;

  constructor(readonly destination: string) {}

  /** Returns an unused path in the staging directory. */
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

/** Moves all staged directories into place, and rolls back if one fails. */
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
