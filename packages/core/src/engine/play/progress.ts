import { isLeafSelected, type Leaf, leavesOf, type Play, type TagSelection } from '../../playbook/index.js';

/** The fraction of the run that is done, counted in the tasks known before it starts. It never decreases. */
export class Progress {
  /** For each task, how many come before it in its play. */
  readonly #places = new Map<Leaf, number>();
  readonly #plays = new Map<Play, { readonly before: number; readonly size: number }>();
  #total = 0;
  #reached = 0;

  constructor(plays: readonly Play[], tags: TagSelection) {
    for (const play of plays) {
      const leaves = [...leavesOf(play.sections.flat())].filter((leaf) => isLeafSelected(leaf, tags));
      for (const [place, leaf] of leaves.entries()) this.#places.set(leaf, place);
      this.#plays.set(play, { before: this.#total, size: leaves.length });
      this.#total += leaves.length;
    }
  }

  /** Each batch is an equal part of its play. A handler or an included task does not advance the progress. */
  at(leaf: Leaf, play: Play, batch: { readonly index: number; readonly count: number }): number {
    const { before = 0, size = 0 } = this.#plays.get(play) ?? {};
    const done = before + (batch.index * size + (this.#places.get(leaf) ?? 0)) / batch.count;
    this.#reached = Math.max(this.#reached, done / Math.max(1, this.#total));
    return this.#reached;
  }
}
