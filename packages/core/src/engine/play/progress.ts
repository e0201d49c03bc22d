import { isLeafSelected, type Leaf, leavesOf, type Play, type TagSelection } from '../../playbook/index.js';

/** How far a run has come, by the tasks that are known before it starts. It never goes back. */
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

  /** Each batch of a play has an equal part of it. A handler or an included task stays where the run is. */
  at(leaf: Leaf, play: Play, batch: { readonly index: number; readonly count: number }): number {
    const { before = 0, size = 0 } = this.#plays.get(play) ?? {};
    const done = before + (batch.index * size + (this.#places.get(leaf) ?? 0)) / batch.count;
    this.#reached = Math.max(this.#reached, done / Math.max(1, this.#total));
    return this.#reached;
  }
}
