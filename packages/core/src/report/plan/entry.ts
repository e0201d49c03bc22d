import { placeOf } from '../../errors/index.js';
import type { PlanTask } from './data.js';
import { remembered } from './text-ids.js';

export type PlanTone = 'add' | 'change' | 'remove' | 'unknown' | 'error' | 'quiet';

/** One thing that a report says of a group. Its texts may be a host's, so whatever shows them must escape them. */
export interface Entry {
  readonly mark: string;
  readonly tone: PlanTone;
  readonly title: string;
  /** A few words after the title. */
  readonly remark: string;
  readonly details: readonly string[];
  readonly diff: readonly string[];
  /** The tasks that it comes from. */
  readonly tasks: readonly PlanTask[];
  /** Tells apart entries that read the same: contents that are not shown, or two tasks of one name. */
  readonly variant?: number | string | undefined;
}

export interface Section {
  readonly title: string;
  /** A word or two for one of its entries, where that stands alone. */
  readonly label: string;
  /** False for what a reader needs only in order to judge how far the plan can be trusted. */
  readonly isFinding: boolean;
  readonly entries: readonly Entry[];
}

export interface Sources {
  readonly tasks: ReadonlyMap<number, PlanTask>;
  /** Paths under this directory are shown relative to it. */
  readonly cwd: string;
  /** A task has a new id in each batch, and each time that it is included. This gives the first of them. */
  firstOf(id: number): number;
}

export function sourcesOf(tasks: readonly PlanTask[], cwd: string): Sources {
  const known = new Map<string, number>();
  const firsts = new Map(
    tasks.map(({ id, name, position }) => [id, remembered(known, JSON.stringify([name, position]), () => id)]),
  );
  return { tasks: new Map(tasks.map((task) => [task.id, task])), cwd, firstOf: (id) => firsts.get(id) ?? id };
}

export function entry(mark: string, tone: PlanTone, title: string, more: Partial<Entry> = {}): Entry {
  return { mark, tone, title, remark: '', details: [], diff: [], tasks: [], ...more };
}

/** Equal for the same finding in any group. */
export function keyOfEntry({ mark, title, remark, details, diff, variant }: Entry): string {
  return JSON.stringify([mark, title, remark, details, diff, variant]);
}

export function placesOf(tasks: readonly PlanTask[], cwd: string): string[] {
  return [...new Set(tasks.flatMap(({ position }) => (position === undefined ? [] : placeOf(position, cwd))))];
}

export function withName(one: Entry, placeholder: string, name: string): Entry {
  const named = (text: string): string => text.replaceAll(placeholder, () => name);
  const { title, remark, details, diff } = one;
  return { ...one, title: named(title), remark: named(remark), details: details.map(named), diff: diff.map(named) };
}
