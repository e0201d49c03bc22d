// Slices run independently and do not wait for each other. Keywords that apply to all of a play's hosts at once, such
// as `run_once` and `serial`, are therefore refused in a play that spans slices, unless they are known to be safe.
import { type Position, TsibleError, UsageError } from '../../errors/index.js';
import type { Leaf } from '../../playbook/index.js';
import { toText, type Value } from '../../values/index.js';
import type { PlaySettings } from './play-settings.js';

/** The variable with which a playbook chooses how such a keyword applies to slices. */
export const SLICES_VARIABLE = 'tsible_slices';

/** The keyword applies in `each` slice separately, or only in the `one` that has the play's first host. */
export type SliceChoice = 'each' | 'one';

/** A play whose hosts are in several slices. */
export interface SplitPlay {
  /** The hosts of all slices, in order. Absent if `group_by` chooses them, since each slice then knows only its own. */
  readonly hosts: readonly string[] | undefined;
  readonly hasFirstHost: boolean;
  /** For each `run_once` task that is known to be safe, by its position in the files, where it runs. */
  readonly safeTasks: ReadonlyMap<string, SliceChoice>;
}

/** The task keywords that depend on other hosts. */
export interface TaskKeywords {
  readonly runsOnce: boolean;
  readonly isFatal: boolean;
  readonly throttle: number;
}

export interface SliceConflict {
  readonly message: string;
  readonly position: Position | undefined;
}

export function readSliceChoice(value: Value | undefined): SliceChoice | undefined {
  if (value === undefined || value === 'each' || value === 'one') return value;
  throw new UsageError('option-invalid', `${SLICES_VARIABLE} must be 'each' or 'one', not '${toText(value)}'.`);
}

export function conflictsOfPlay(
  { hosts }: Pick<SplitPlay, 'hosts'>,
  { serial, maxFailPercentage = 100 }: PlaySettings,
  position: Position | undefined,
): SliceConflict[] {
  const isLimit = (size: string): boolean => {
    const number = Number.parseInt(size, 10);
    return number > 0 && number < (size.endsWith('%') ? 100 : (hosts?.length ?? Number.POSITIVE_INFINITY));
  };
  return [
    ...(serial.some(isLimit) ? ['serial would let each slice have a batch under way'] : []),
    ...(maxFailPercentage < 100 ? ['max_fail_percentage would count and stop only one slice'] : []),
  ].map((message) => ({ message, position }));
}

export function conflictsOfTask(
  split: SplitPlay,
  { position }: Leaf,
  title: string,
  { runsOnce, isFatal, throttle }: TaskKeywords,
  choice: SliceChoice | undefined,
): SliceConflict[] {
  if (choice === 'each') return [];
  const isPlaced = split.safeTasks.has(String(position)) || (choice === 'one' && split.hosts !== undefined);
  const isThrottled = throttle > 0 && throttle < (split.hosts?.length ?? Number.POSITIVE_INFINITY);
  return [
    ...(runsOnce && !isPlaced ? [`'${title}' must run once, and the other slices could not wait for it`] : []),
    ...(isFatal && !runsOnce ? ['any_errors_fatal would stop only one slice'] : []),
    ...(isThrottled && !runsOnce ? [`the throttle of '${title}' would count only one slice`] : []),
  ].map((message) => ({ message, position }));
}

/** Refuses a task that the check before the run could not see, as in a role that is chosen at run time. */
export function runsInThisSlice(
  split: SplitPlay,
  leaf: Leaf,
  title: string,
  keywords: TaskKeywords,
  choice: SliceChoice | undefined,
): boolean {
  const conflicts = conflictsOfTask(split, leaf, title, keywords, choice);
  if (conflicts.length > 0) throw sliceRefusal(conflicts);
  return !keywords.runsOnce || split.hasFirstHost || (choice ?? split.safeTasks.get(String(leaf.position))) === 'each';
}

export function sliceRefusal(conflicts: readonly SliceConflict[]): TsibleError {
  // An inherited keyword is reported for the first task only.
  const firsts = conflicts.filter(
    ({ message }, at) => conflicts.findIndex((other) => other.message === message) === at,
  );
  const lines = firsts.slice(0, 20).map(({ message, position }) => `\n  ${position ? `${position}: ` : ''}${message}`);
  return new TsibleError('slice-unsafe', `In slices, this playbook would not do what it does whole:${lines.join('')}`, {
    hint: `Run it without --slice. Or, in the vars of the task or play, set ${SLICES_VARIABLE} to 'each' if it is meant for each slice, or to 'one' for a run_once task that no other host waits for.`,
  });
}
