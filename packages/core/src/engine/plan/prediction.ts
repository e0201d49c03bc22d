// Turns what a module returned under a plan into what is known of the real run.
import { isTruthy, NO_BASIS, UNKNOWN_CODE, type UnknownCause } from '../../values/index.js';
import type { Item } from '../task/job.js';
import { faultIn, statusOf, type TaskOutcome } from '../task/outcome.js';
import { knownArguments, mentionedPaths, textOf } from './arguments.js';
import { moduleOfTrial, signatureOf, type Trial } from './trial.js';

export interface Prediction {
  /** The module gave no usable result: it could not start, or it failed for a reason that a run may not have. */
  readonly hasNoResult: boolean;
  /** Why it is not known what the module does. */
  readonly doubt: UnknownCause | undefined;
  /** Whether the task reports a change if it runs, or why that is not known. */
  changed: boolean | UnknownCause;
  /** Why the task may fail, although the plan goes on as if it did not. */
  mayFail: UnknownCause | undefined;
  /** Why the rest of the result is not known. With `keys`, only those are not. */
  readonly unknownResult: { readonly cause: UnknownCause; readonly keys?: readonly string[] | undefined } | undefined;
}

const CONTROLLER_FILE_CODES = ['file-missing', 'file-not-found'];

export async function predict(trial: Trial, item: Item, outcome: TaskOutcome): Promise<Prediction> {
  const { reader, findings, machine, mode } = trial;
  if (machine !== undefined && (mode !== 'planned' || findings?.readsHost)) {
    const differsFromCheckMode = findings?.readsPlan ?? false;
    reader.onAssumed({ ...NO_BASIS, assumes: machine.unseen.assumedTasks, readsHost: true, differsFromCheckMode });
  }
  if (trial.mayDependOnPlan && machine?.lastTask) reader.onAssumed({ ...NO_BASIS, assumes: [machine.lastTask] });
  if (findings?.runsCommand) reader.onAssumed({ ...NO_BASIS, differsFromCheckMode: true });
  const isFailed = statusOf(outcome) === 'failed';
  const unseen = await doubtOfRealHost(trial, item, outcome);
  const expected = trial.expectsFailure && !isFailed ? findings?.mayFail : undefined;
  const found =
    reader.firstUnknown ??
    findings?.cause ??
    unseen ??
    expected ??
    (isFailed && !isFindingOfProbe(trial, item) ? whyNotSureToFail(trial, item, outcome) : undefined);
  const doubt = found && reader.attribute(found);
  const hasNoResult = doubt !== undefined && (isFailed || unseen !== undefined || expected !== undefined);
  const partly = findings?.unknownResult ?? unknownByNature(trial, outcome);
  const unknownResult = doubt ? { cause: doubt } : partly && { ...partly, cause: reader.attribute(partly.cause) };
  const changed = doubt && !neverChanges(trial, item) ? doubt : isTruthy(outcome.result.get('changed') ?? false);
  const isRunUnseen = unknownResult !== undefined && unknownResult.keys === undefined;
  return {
    hasNoResult,
    doubt,
    changed: doubt && changed === true ? false : changed,
    mayFail: isRunUnseen && !isHarmless(trial, item) ? unknownResult.cause : undefined,
    unknownResult,
  };
}

/**
 * With `failed_when`, the failure of a read is an answer, such as that a file is missing. It rests on the same
 * assumptions as the answer of `stat`.
 */
function isFindingOfProbe(trial: Trial, item: Item): boolean {
  const { leaf } = item.job;
  return trial.mode === 'planned' && neverChanges(trial, item) && leaf.kind === 'task' && leaf.failedWhen.length > 0;
}

/** Why a failure on the hosts as they are may not happen in a run. */
export function whyNotSureToFail(trial: Trial, item: Item, outcome: TaskOutcome): UnknownCause | undefined {
  const { reader, reach, machine, machines, mode, findings } = trial;
  const { code, message } = faultIn(outcome, item.job.leaf.position);
  if (code === UNKNOWN_CODE) return reader.lastUnknown ?? { waitsOn: undefined, reason: message };
  const mayReadController = !findings?.readsHost || moduleOfTrial(trial, item)?.controllerFile !== undefined;
  const isOnController = CONTROLLER_FILE_CODES.includes(code) && mayReadController;
  const waitsOn =
    (isOnController ? machines.controller.lastUnseenTask : undefined) ??
    (mode === 'checked' || mode === 'real' ? machine?.lastTask : undefined) ??
    (findings?.usesServer ? machines.servers.lastTask : undefined) ??
    reader.basis.assumes.at(-1);
  const detail = item.noLog || outcome.noLog ? '' : ` ${message}`;
  if (reach.doubt !== undefined)
    return { ...reach.doubt, reason: `${reach.doubt.reason} If it runs, it may fail.${detail}` };
  return waitsOn && { waitsOn, reason: `It fails on the host as it is now, which that task may change.${detail}` };
}

/** Why a module that saw only the real host may have given another answer than it would in a run. */
async function doubtOfRealHost(trial: Trial, item: Item, outcome: TaskOutcome): Promise<UnknownCause | undefined> {
  const { mode, machine, module, hasCheckModeTrue } = trial;
  if (machine === undefined || mode === 'planned' || mode === undefined) return undefined;
  if (mode === 'checked' && statusOf(outcome) === 'skipped' && !hasCheckModeTrue)
    return { waitsOn: undefined, reason: `${module?.name} cannot tell in check mode what it would do.` };
  if (machine.isAsOnHost) return undefined;
  const args = await knownArguments(trial, item);
  const own = args.paths.get('dest') ?? args.paths.get('path');
  const hasErrorCode = mode === 'real' && (outcome.result.get('rc') ?? 0) !== 0;
  const { lastTask } = machine;
  const repeated = machine.checkedChanges.get(signatureOf(trial));
  if (repeated !== undefined) return { waitsOn: repeated, reason: 'That task makes the same change first.' };
  return (
    machine.plannedChangeIn(mentionedPaths(args), textOf(args.values)) ??
    (own === undefined || lastTask === undefined ? undefined : machine.unseen.mayCreate(own)) ??
    (hasErrorCode && lastTask
      ? { waitsOn: lastTask, reason: 'It ran, and did not succeed on the host as it is now.' }
      : undefined)
  );
}

function unknownByNature(
  { mode, isAsync, call, hasCheckModeTrue }: Trial,
  outcome: TaskOutcome,
): Prediction['unknownResult'] {
  const own = (reason: string): Prediction['unknownResult'] => ({ cause: { waitsOn: undefined, reason } });
  if (mode === 'real' || hasCheckModeTrue) return undefined;
  if (isAsync) return own('A plan starts no async job.');
  if (call?.module.waits) return own('A plan does not wait.');
  if (statusOf(outcome) !== 'changed') return undefined;
  return mode === 'checked' ? own('Check mode gives only part of the result of a change.') : undefined;
}

/** Such as `debug`, `set_fact` and `pause`. An `assert` is not, because its failure is its purpose. */
function isHarmless({ call }: Trial, { job }: Item): boolean {
  const { controllerOnly, setsVariables, changesInventory, shows, waits } = call?.module ?? job.module ?? {};
  return Boolean(controllerOnly && !changesInventory && (setsVariables || shows === 'message' || waits));
}

export function neverChanges(trial: Trial, item: Item): boolean {
  return isHarmless(trial, item) || (moduleOfTrial(trial, item)?.neverChanges ?? false);
}
