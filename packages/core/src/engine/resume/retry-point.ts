import type { Ended } from './entries.js';
import { variablesIn } from './inputs.js';

/**
 * The position from which a host goes on, after the task at `failedAt` failed. To repeat only that task would fail in
 * the same way for ever, if it is part of a `rescue` or only checks an earlier result.
 */
export function retryPoint(ended: readonly Ended[], failedAt: number): number {
  if (ended[failedAt]?.failure === 'rethrown') {
    const cause = ended.slice(0, failedAt).findLastIndex(({ failure }) => failure === 'rescued');
    return cause === -1 ? failedAt : cause;
  }
  let point = sourceOfCheck(ended, failedAt);
  while ((ended[point]?.rescuedAt ?? point) < point) point = ended[point]?.rescuedAt ?? point;
  return point;
}

export function changedHost({ outcome, isControllerOnly }: Ended): boolean {
  return outcome.status === 'changed' && !isControllerOnly;
}

/** For a `fail` or `assert`: the first task whose result it judged, unless the host has been changed since. */
function sourceOfCheck(ended: readonly Ended[], failedAt: number): number {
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
