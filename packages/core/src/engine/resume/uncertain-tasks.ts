import { TsibleError } from '../../errors/index.js';
import { someOf } from '../../text/index.js';
import type { EndedEntry, StepName } from './entries.js';
import type { History } from './history.js';
import { isWithheld } from './outcomes.js';
import { changedHost } from './retry-point.js';

const MOST_LISTED = 20;

/** A task whose work may or may not be in place. The operator must choose to repeat or skip it. */
export interface UncertainTask {
  readonly host: string;
  readonly step: StepName;
  /** Absent for a task that had begun and never reported back. */
  readonly reason?: string | undefined;
  /** The position to go back to in order to repeat it. Absent if the host resumes at this task anyway. */
  readonly repeatFrom?: number | undefined;
}

/** The uncertain tasks that the journal alone shows. `ResumeCheck` finds those with changed inputs. */
export function uncertainTasksIn(host: string, history: History): UncertainTask[] {
  const { unknown, lostJobs, items, ambiguousItems } = history;
  const ended = history.finished.filter((entry) => entry.kind === 'ended');
  const lost = 'it was still running in the background when the controller stopped';
  const withheld = 'the journal had no key to keep the results of its finished items with';
  const ambiguous = 'the journal does not say which of its equal items have finished';
  return [
    ...unknown.map(({ step }) => ({ host, step })),
    ...lostJobs.map(({ step, position }) => ({ host, step, reason: lost, repeatFrom: position })),
    ...items
      .filter(({ outcome }) => isWithheld(outcome.result))
      .map(({ step }) => ({ host, step, reason: withheld, repeatFrom: ended.length })),
    ...ambiguousItems.map(({ step }) => ({ host, step, reason: ambiguous, repeatFrom: ended.length })),
    ...possibleRollback(host, ended, history),
  ];
}

/** A `rescue` or `always` that changed the host after the failure may have undone what came before. */
function possibleRollback(host: string, ended: readonly EndedEntry[], { dropped, items }: History): UncertainTask[] {
  const cleanUp = dropped.find((entry) => changedHost(entry) && !entry.isHandler);
  const done = items.findLast(({ outcome }) => outcome.isChanged) ?? ended.findLast(changedHost);
  if (cleanUp === undefined || done === undefined) return [];
  const reason = `${cleanUp.step.label} ran after the failure, and may have undone it or an earlier task`;
  const blockStart = Math.min(ended.length, ...dropped.map((entry) => entry.blockStart ?? ended.length));
  const doneAt = done.kind === 'ended' ? ended.indexOf(done) : ended.length;
  // Format 1 does not say where a block began.
  return [
    { host, step: done.step, reason, repeatFrom: cleanUp.inputs === undefined ? 0 : Math.min(blockStart, doneAt) },
  ];
}

export function refusalFor(uncertain: readonly UncertainTask[]): TsibleError {
  const groups = new Map<string, { readonly task: UncertainTask; readonly hosts: Set<string> }>();
  for (const task of uncertain) {
    const key = `${task.step.label}\n${task.reason}`;
    groups.set(key, { task, hosts: (groups.get(key)?.hosts ?? new Set<string>()).add(task.host) });
  }
  const lines = Array.from(
    groups.values(),
    ({ task: { step, reason = 'it had begun, and never reported back' }, hosts }) =>
      `${step.label} on ${someOf([...hosts])}: ${reason}`,
  );
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  const heading = 'Cannot resume: it is not known whether the work of these tasks is in place.';
  return new TsibleError('journal-unknown', [heading, ...lines.slice(0, MOST_LISTED), ...more].join('\n  '), {
    hint: 'Add --resume-unknown repeat to run them and all that follows again, or --resume-unknown skip to take them as done. Or run from the beginning.',
  });
}
