import type { UnknownCause } from '../../values/index.js';
import type { Item } from '../task/job.js';
import { isEveryRunHandler, isGuarded, runsEveryTime } from './every-run.js';
import type { Prediction } from './prediction.js';
import { moduleOfTrial, type Trial } from './trial.js';

export interface UnknownAnswer {
  /** Why it is not known what the item does. */
  readonly unknown: UnknownCause | undefined;
  /** The unknown is no sign of drift. */
  readonly isEveryRun: boolean;
}

/** Whether an item that does not fail has a definite answer. */
export function unknownOf(
  trial: Trial,
  item: Item,
  prediction: Prediction,
  maySetOtherVariables: boolean,
): UnknownAnswer {
  const { changed, doubt } = prediction;
  if (changed !== false && runsEveryTime(trial, item)) {
    const reason = 'It runs every time, and always reports a change.';
    return { unknown: { waitsOn: trial.task, reason }, isEveryRun: true };
  }
  if (changed !== false && isEveryRunHandler(trial, item))
    return { unknown: typeof changed === 'object' ? changed : trial.reach.doubt, isEveryRun: true };
  if (typeof changed === 'object') return { unknown: changed, isEveryRun: trial.findings?.runsEveryTime ?? false };
  const unknown = (maySetOtherVariables ? doubt : undefined) ?? unknownEffectOf(trial, item, prediction);
  return { unknown, isEveryRun: false };
}

/** It is known what the item reports if it runs. This is why its effect may be unknown all the same. */
function unknownEffectOf(trial: Trial, item: Item, { changed, doubt }: Prediction): UnknownCause | undefined {
  const { reach, task, mode, machines, findings } = trial;
  const { leaf } = item.job;
  const module = moduleOfTrial(trial, item);
  const mayNotRun = reach.isEveryRun ? undefined : reach.doubt;
  const operation = leaf.kind === 'meta' ? leaf.operation : '';
  const { lastUnseenTask } = machines.controller;
  if (operation === 'refresh_inventory' && lastUnseenTask !== undefined)
    return { waitsOn: lastUnseenTask, reason: 'That task may change the inventory.' };
  if (operation.startsWith('end_')) return reach.doubt;
  // `changed_when: false` hides what these do from the recap, and not from the host or the inventory.
  const hasHiddenWork = module?.changesInventory || (module?.subject && !findings?.runsEveryTime);
  if (hasHiddenWork && doubt !== undefined) return doubt;
  if (mayNotRun !== undefined && (changed || module?.changesInventory || findings?.hasRecorded)) return mayNotRun;
  if (changed && mode === 'real' && (!module?.runsCommand || isGuarded(trial, item)))
    return { waitsOn: task, reason: 'It has just made its change, and may not again.' };
  return undefined;
}
