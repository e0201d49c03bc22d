import { TsibleError } from '../../errors/index.js';
import { faultOf } from '../../events/index.js';
import type { Condition, Task } from '../../playbook/index.js';
import { Dict } from '../../values/index.js';
import { exposeResult } from '../task/attempt.js';
import type { Item } from '../task/job.js';
import { statusOf, type TaskOutcome } from '../task/outcome.js';
import type { Prediction } from './prediction.js';
import type { Evaluated } from './reader.js';
import type { Trial } from './trial.js';

const CHECK_MODE = Dict.from({ ansible_check_mode: true });

/** Evaluates conditions that must all hold. One that is false decides, even after one that is unknown. */
export async function firstFalseOf(
  { reader }: Pick<Trial, 'reader'>,
  { evaluator }: Item,
  conditions: readonly Condition[],
): Promise<Evaluated<Condition | undefined>> {
  let unknown: Evaluated<Condition | undefined>['unknown'];
  for (const condition of conditions) {
    const evaluated = await reader
      .evaluate(() => evaluator.firstFalse([condition]))
      .catch((error: unknown) => {
        // A run may never reach this condition.
        if (unknown !== undefined && error instanceof TsibleError) return { unknown, value: undefined };
        throw error;
      });
    if (evaluated.value !== undefined) return evaluated;
    unknown ??= evaluated.unknown;
  }
  return unknown === undefined ? { value: undefined } : { unknown };
}

/**
 * Evaluates a task's `when`. One that reads `ansible_check_mode`, but would decide the same under `--check`, does not
 * keep a `check_mode: false` task from running.
 */
export async function firstFalseOfWhen(trial: Trial, item: Item): Promise<Evaluated<Condition | undefined>> {
  const { reader } = trial;
  const { when } = item.job.leaf.context;
  const before = reader.basis;
  const evaluated = await firstFalseOf(trial, item, when);
  const after = reader.basis;
  if (before.differsFromCheckMode || !after.differsFromCheckMode || evaluated.unknown) return evaluated;
  reader.basis = before;
  const underCheck = await firstFalseOf(trial, { ...item, evaluator: item.evaluator.over(CHECK_MODE) }, when).catch(
    (error: unknown) => (error instanceof TsibleError ? undefined : Promise.reject(error)),
  );
  const isSame =
    underCheck !== undefined &&
    !underCheck.unknown &&
    (underCheck.value === undefined) === (evaluated.value === undefined);
  const { differsFromCheckMode, readsCheckMode } = reader.basis;
  reader.basis = isSame ? { ...after, differsFromCheckMode, readsCheckMode } : after;
  return evaluated;
}

/** Applies `changed_when`, `failed_when` and `until` to the outcome and the prediction, as far as they are known. */
export async function applyConditions(
  trial: Trial,
  item: Item,
  task: Task,
  outcome: TaskOutcome,
  prediction: Prediction,
): Promise<TaskOutcome> {
  const { result } = outcome;
  const holds = async (conditions: readonly Condition[]): Promise<Prediction['changed']> => {
    exposeResult(item, task, outcome);
    const { value, unknown } = await firstFalseOf(trial, item, conditions);
    return unknown ?? value === undefined;
  };
  exposeResult(item, task, outcome);
  if (result.get('skipped') === true) return outcome;
  if (task.changedWhen.length > 0) {
    prediction.changed = await holds(task.changedWhen);
    result.set('changed', prediction.changed === true);
  }
  const hadFailed = statusOf(outcome) === 'failed';
  if (task.failedWhen.length > 0) {
    const fails = await holds(task.failedWhen);
    prediction.mayFail = typeof fails === 'object' ? fails : undefined;
    result.set('failed', fails === true).set('failed_when_result', fails === true);
    if (fails === true && !hadFailed) {
      const message = "A 'failed_when' expression evaluated to 'True'.";
      return { ...outcome, fault: faultOf(new TsibleError('failed-when', message, { position: task.position })) };
    }
  }
  return outcome;
}

/** Whether a task with `until` or `retries` may be tried again, and then give another result. */
export async function mayRetry(trial: Trial, item: Item, task: Task, outcome: TaskOutcome): Promise<boolean> {
  if (task.until.length === 0) return statusOf(outcome) === 'failed';
  exposeResult(item, task, outcome);
  return (await firstFalseOf(trial, item, task.until)).value !== undefined;
}
