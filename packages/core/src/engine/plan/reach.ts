import type { Leaf } from '../../playbook/index.js';
import { type Basis, joinBases, NO_BASIS, type UnknownCause } from '../../values/index.js';

/** How sure it is that a host reaches a task. */
export interface Reach {
  /** Why the task may not run. */
  readonly doubt: UnknownCause | undefined;
  /** The doubt comes only from a command that runs every time. */
  readonly isEveryRun: boolean;
  readonly basis: Basis;
}

export const SURE: Reach = { doubt: undefined, isEveryRun: false, basis: NO_BASIS };

export function joinReaches(outer: Reach, inner: Reach): Reach {
  if (outer === SURE || inner === SURE) return outer === SURE ? inner : outer;
  const { doubt, isEveryRun } = outer.doubt === undefined || (outer.isEveryRun && inner.doubt) ? inner : outer;
  return { doubt, isEveryRun, basis: joinBases(outer.basis, inner.basis) };
}

/** A part of a play: the play itself, an include, or a section of a block that has a `rescue`. */
export interface Section {
  reach: Reach;
  readonly hasRescue: boolean;
}

interface Notification {
  readonly name: string;
  readonly reach: Reach;
  readonly handled: Set<Leaf>;
}

/** One host's way through one play. */
export class HostProgress {
  readonly #play: Section = { reach: SURE, hasRescue: false };
  readonly #sections: Section[] = [this.#play];
  readonly #notifications: Notification[] = [];

  get reach(): Reach {
    return this.#sections.reduce((joined, { reach }) => joinReaches(joined, reach), SURE);
  }

  enter(section: Section): void {
    this.#sections.push(section);
  }

  leave(): Section {
    return this.#sections.pop() ?? this.#play;
  }

  /** For a task that may end the play for this host. */
  limitRestOfPlay(reach: Reach): void {
    this.#play.reach = joinReaches(this.#play.reach, reach);
  }

  /** A plan takes tasks to succeed, except where a `rescue` shows that the playbook expects them to fail. */
  noteMayFail(doubt: UnknownCause): void {
    const section = this.#sections.findLast(({ hasRescue }) => hasRescue);
    if (section !== undefined) section.reach = joinReaches(section.reach, { ...SURE, doubt });
  }

  notify(name: string, reach: Reach): void {
    this.#notifications.push({ name, reach, handled: new Set() });
  }

  /** The surest of the notifications that this run of a handler answers. */
  takeNotifications(handler: Leaf, find: (name: string) => readonly Leaf[]): Reach {
    const due = this.#notifications.filter(
      ({ name, handled }) => !handled.has(handler) && find(name).includes(handler),
    );
    for (const { handled } of due) handled.add(handler);
    const reaches = due.map(({ reach }) => reach);
    return reaches.find(({ doubt }) => !doubt) ?? reaches.find(({ isEveryRun }) => !isEveryRun) ?? reaches[0] ?? SURE;
  }
}
