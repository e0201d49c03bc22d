import type { EndedEntry } from './entries.js';
import { variablesIn } from './inputs.js';

/**
 * The position at which a host resumes after the task at `failedAt` failed. Repeating only that task would fail the
 * same way forever, if it is part of a `rescue` or only checks an earlier result.
 */
export function retryPoint(ended: readonly EndedEntry[], failedAt: number): number {
  if (ended[failedAt]?.failure === 'rethrown') {
    const cause = ended.slice(0, failedAt).findLastIndex(({ failure }) => failure === 'rescued');
    return cause === -1 ? failedAt : cause;
  }
  let point = sourceOfCheck(ended, failedAt);
  while ((ended[point]?.rescuedAt ?? point) < point) point = ended[point]?.rescuedAt ?? point;
  return point;
}

export function changedHost({ outcome, isControllerOnly }: EndedEntry): boolean {
  return outcome.status === 'changed' && !isControllerOnly;
}

/** For a `fail` or `assert`: the first task whose result it checked, unless the host has changed since. */
function sourceOfCheck(ended: readonly EndedEntry[], failedAt: number): number {
  const failed = ended[failedAt];
  if (!failed?.isControllerOnly) return failedAt;
  const wanted = new Set(variablesIn(failed.inputs));
  let point = failedAt;
  for (const [at, entry] of [...ended.slice(0, failedAt).entries()].reverse()) {
    if (entry.isShared || (changedHost(entry) && entry.rescuedAt === undefined)) break;
    const judged = entry.sets?.filter((name) => wanted.delete(name)) ?? [];
    if (judged.length === 0) continue;
    point = at;
    if (entry.isControllerOnly) for (const name of variablesIn(entry.inputs)) wanted.add(name);
  }
  return point;
}
