import { writtenArguments } from '../project/written-task.js';
import type { Item } from '../task/job.js';
import { moduleOfTrial, type Trial } from './trial.js';

/** A command that nothing on the host decides on: no guard, no condition on an earlier result, no real notification. */
export function runsEveryTime(trial: Trial, item: Item): boolean {
  const { leaf } = item.job;
  if (leaf.kind !== 'task') return false;
  const { reach, call } = trial;
  const isCommand = (call?.module ?? item.job.module)?.runsCommand ?? false;
  const isAlways = reach.isEveryRun || (reach.doubt === undefined && !reach.basis.readsHost);
  return isCommand && isAlways && !isGuarded(trial, item) && leaf.changedWhen.every((condition) => condition === true);
}

export function isGuarded({ call }: Trial, { job }: Item): boolean {
  const layers = call === undefined ? writtenArguments(job.leaf) : [call.args];
  return layers.some((layer) => layer.get('creates') || layer.get('removes'));
}

/** A command or a restart that only such a command notifies. A handler that would change a file shows real drift. */
export function isEveryRunHandler(trial: Trial, item: Item): boolean {
  const module = moduleOfTrial(trial, item);
  return trial.reach.isEveryRun && Boolean(module?.runsCommand || module?.subject?.kind === 'service');
}
