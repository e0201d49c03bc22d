// Decides what is known of one loop item, or of a task without a loop.
import { TsibleError } from '../../errors/index.js';
import { convert } from '../../module/index.js';
import { Dict, Unknown, type UnknownCause } from '../../values/index.js';
import { notificationsOf, retriesOf, withNotifications } from '../task/attempt.js';
import type { Item } from '../task/job.js';
import { failure, outcomeOf, statusOf, type TaskOutcome } from '../task/outcome.js';
import { applyConditions, mayRetry } from './conditions.js';
import { isGuarded } from './every-run.js';
import { type Prediction, predict, whyNotSureToFail } from './prediction.js';
import { provisionalEffects, provisionalResult } from './provisional.js';
import { recordEffects } from './record-effects.js';
import type { Trial } from './trial.js';
import { unknownOf } from './unknown.js';
import { unknownVariables } from './unknown-variables.js';

export interface Settled {
  readonly outcome: TaskOutcome;
  /** Why it is not known whether the item reports a change. */
  readonly unknown: UnknownCause | undefined;
  /** The unknown is no sign of drift. */
  readonly isEveryRun: boolean;
  readonly mayFail: UnknownCause | undefined;
  /** The item may have set variables whose names are not known. */
  readonly maySetOtherVariables: boolean;
}

export async function settle(trial: Trial, item: Item, given: TaskOutcome): Promise<Settled> {
  const own = asFailureIfNewUser(trial, given);
  if (statusOf(own) === 'unreachable')
    return { outcome: own, unknown: undefined, isEveryRun: false, mayFail: undefined, maySetOtherVariables: false };
  const { leaf, runtime, host } = item.job;
  const hasFailedWhen = leaf.kind === 'task' && leaf.failedWhen.length > 0;
  trial.expectsFailure = hasFailedWhen || runtime.wouldRescue(host) || (await ignoresErrors(trial, item));
  const prediction = await predict(trial, item, own);
  await recordEffects(trial, item, own, prediction);
  try {
    return await conclude(trial, item, own, prediction);
  } catch (error) {
    if (!(error instanceof TsibleError)) throw error;
    return withUnsureFailure(trial, item, failure(error, leaf.position));
  }
}

/** A login fails while its user exists only in the plan. */
function asFailureIfNewUser({ call, machine, reader }: Trial, outcome: TaskOutcome): TaskOutcome {
  const connection = call?.target.connection;
  const name = connection && 'user' in connection ? connection.user : undefined;
  const user = machine?.subjects.of('user').get(name ?? '');
  if (statusOf(outcome) !== 'unreachable' || user?.before !== null) return outcome;
  reader.onUnknown({ waitsOn: [...user.authorship.tasks][0], reason: `It logs in as ${name}, whom that task adds.` });
  return outcomeOf(Dict.from({ failed: true }));
}

async function conclude(trial: Trial, item: Item, own: TaskOutcome, prediction: Prediction): Promise<Settled> {
  const { leaf } = item.job;
  const { hasNoResult, doubt } = prediction;
  const variables = hasNoResult ? await unknownVariables(trial, item, own, prediction) : undefined;
  const base = hasNoResult
    ? { ...outcomeOf(Dict.from({ changed: false, msg: doubt?.reason ?? '' })), noLog: own.noLog }
    : own;
  const effects = variables?.effects ?? provisionalEffects(trial, item, prediction, base.effects);
  let outcome: TaskOutcome = { ...base, effects, provisional: await provisionalOf(trial, item, prediction) };
  const hasRun = trial.mode === 'real' && !hasNoResult;
  if (leaf.kind === 'task' && !hasRun && (hasNoResult || (!outcome.isPlaybookError && (trial.call || trial.mode))))
    outcome = await applyConditions(trial, item, leaf, outcome, prediction);
  if (leaf.kind === 'task' && (await retriesOf(item, leaf)) > 0 && !(hasRun && trial.machine?.isAsOnHost)) {
    const unknown = {
      waitsOn: trial.task,
      reason: 'It is tried again until it succeeds, which a plan does not wait for.',
    };
    outcome.result.set('attempts', 1);
    if ((trial.call || trial.mode) && (await mayRetry(trial, item, leaf, outcome)))
      return unknownOutcome(item, unknown);
  }
  if (statusOf(outcome) === 'failed') return withUnsureFailure(trial, item, outcome);
  const isRefresh = leaf.kind === 'meta' && leaf.operation === 'refresh_inventory';
  const { unknown, isEveryRun } = unknownOf(trial, item, prediction, variables?.isComplete === false);
  if (unknown !== undefined) outcome.result.set('changed', false);
  if (leaf.kind === 'task' && !hasRun) outcome = await withNotifications(item, leaf, outcome);
  if (unknown !== undefined)
    outcome = { ...outcome, notify: prediction.changed === false ? [] : await notificationsOf(item) };
  const maySetOtherVariables = variables?.isComplete === false || (isRefresh && unknown !== undefined);
  return { outcome, unknown, isEveryRun, mayFail: prediction.mayFail, maySetOtherVariables };
}

async function provisionalOf(trial: Trial, item: Item, prediction: Prediction): Promise<TaskOutcome['provisional']> {
  const { leaf, runtime, host } = item.job;
  if (leaf.register === undefined) return undefined;
  const module = trial.call?.module ?? item.job.module;
  const skipsItself = prediction.doubt !== undefined && isGuarded(trial, item);
  return provisionalResult(item, prediction, {
    maySkip: (trial.reach.isEveryRun ? undefined : trial.reach.doubt) ?? (skipsItself ? prediction.doubt : undefined),
    survivesFailure: runtime.wouldRescue(host) || (await ignoresErrors(trial, item)),
    hasDiff: trial.mode === 'planned' && (trial.call?.diffMode ?? false),
    needsCodeZero: Boolean(
      module?.runsCommand && leaf.kind === 'task' && leaf.failedWhen.length === 0 && !trial.isAsync,
    ),
  });
}

export async function ignoresErrors({ reader }: Trial, { evaluator }: Item): Promise<boolean> {
  try {
    const { value, unknown } = await reader.evaluate(() => evaluator.keyword('ignore_errors', convert.bool));
    return unknown !== undefined || value === true;
  } catch (error) {
    // A run renders the keyword only after a failure, and may read the task's own result in it.
    if (error instanceof TsibleError) return true;
    throw error;
  }
}

async function withUnsureFailure(trial: Trial, item: Item, outcome: TaskOutcome): Promise<Settled> {
  const unknown = whyNotSureToFail(trial, item, outcome);
  if (unknown !== undefined) return unknownOutcome(item, trial.reader.attribute(unknown));
  return { outcome, unknown, isEveryRun: false, mayFail: undefined, maySetOtherVariables: false };
}

async function unknownOutcome(item: Item, unknown: UnknownCause): Promise<Settled> {
  const notify = await notificationsOf(item).catch((error: unknown) =>
    error instanceof TsibleError ? [] : Promise.reject(error),
  );
  const result = Dict.from({ changed: false, msg: unknown.reason });
  const outcome = { ...outcomeOf(result), notify, provisional: () => new Unknown(unknown, new Map()) };
  return { outcome, unknown, isEveryRun: false, mayFail: unknown, maySetOtherVariables: false };
}
