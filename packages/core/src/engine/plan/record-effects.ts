// Carries what one item would have done into the plan of its machine.
import { resolve } from 'node:path';
import { TsibleError } from '../../errors/index.js';
import { type PlannedMachine, pathsIn, type SideEffects } from '../../host/index.js';
import type { Item } from '../task/job.js';
import { faultIn, statusOf, type TaskOutcome } from '../task/outcome.js';
import { targetOf } from '../task/target.js';
import { knownArguments } from './arguments.js';
import { isEveryRunHandler, runsEveryTime } from './every-run.js';
import { neverChanges, type Prediction } from './prediction.js';
import { argumentOf, effectsOfCommand, effectsOfModule, makeSubjectUnknown, mayWriteObjects } from './side-effects.js';
import { moduleOfTrial, signatureOf, type Trial } from './trial.js';

/** `outcome` is the module's own, before `changed_when`. */
export async function recordEffects(
  trial: Trial,
  item: Item,
  outcome: TaskOutcome,
  prediction: Prediction,
): Promise<void> {
  const { findings, reach, task, machines } = trial;
  const module = moduleOfTrial(trial, item);
  if (module?.controllerOnly || neverChanges(trial, item) || item.job.leaf.kind === 'meta') return;
  const machine = trial.machine ?? (prediction.hasNoResult ? await machineOf(trial, item) : undefined);
  if (machine === undefined || trial.hasCheckModeTrue) return;
  // The changes of a handler that fires in every run are sure, although they are no drift.
  const mayNotRun = reach.isEveryRun ? undefined : reach.doubt;
  const doubt = mayNotRun ?? prediction.doubt;
  if (doubt !== undefined)
    findings?.markUnknown(doubt, { mayNotRun: mayNotRun !== undefined || prediction.hasNoResult });
  if (isEveryRunHandler(trial, item)) findings?.markUncertain();
  const effects = [
    ...(findings?.sideEffects ?? []),
    ...(await unseenEffects(trial, item, outcome, prediction, machine)),
  ];
  const hasUnknownDelegate = !trial.call && !item.delegate && item.job.leaf.context.keywords.delegate_to !== undefined;
  for (const one of effects) {
    if (hasUnknownDelegate) machines.addEverywhere(task, one);
    else machine.unseen.add(task, one);
  }
  if (prediction.hasNoResult && !module?.runsCommand)
    machine.markUncertain(
      task,
      effects.flatMap(({ rewrites = [] }) => rewrites),
    );
  const isRoutineCommand = module?.runsCommand && (reportsNoChange(item) || runsEveryTime(trial, item));
  if (effects.some(({ rewrites }) => !isRoutineCommand || rewrites?.length) || findings?.hasRecorded)
    machine.lastTask = task;
  if (effects.length > 0 || findings?.hasRecorded) machines.servers.lastTask = task;
  if ((prediction.hasNoResult && module?.writesObjects) || effects.some(mayWriteObjects))
    machines.servers.lastUnseenWrite = task;
  machines.hasNewUsers ||= machine.subjects.of('user').size > 0;
}

async function unseenEffects(
  trial: Trial,
  item: Item,
  outcome: TaskOutcome,
  { hasNoResult, doubt }: Prediction,
  machine: PlannedMachine,
): Promise<SideEffects[]> {
  const { findings, mode, machines, task } = trial;
  const { runtime } = item.job;
  const module = moduleOfTrial(trial, item);
  const isCheckedChange = mode === 'checked' && statusOf(outcome) === 'changed';
  const isFetched = module?.writesOnController && statusOf(outcome) === 'changed';
  if (!hasNoResult && !isCheckedChange && !isFetched && !findings?.runsCommand) return [];
  if (isCheckedChange) machine.checkedChanges.set(signatureOf(trial), task);
  const args = await knownArguments(trial, item);
  // What a command that has really run may have changed is already on the host.
  if (module?.runsCommand)
    return mode === 'real' && reportsNoChange(item) ? [] : [effectsOfCommand(args, reportsNoChange(item))];
  if (module?.writesOnController) {
    const dest = argumentOf(module, args, 'dest');
    const rewrites = typeof dest === 'string' ? [resolve(runtime.play.directory, dest)] : [];
    machines.controller.unseen.add(task, { rewrites });
    machines.controller.lastTask = task;
    return [];
  }
  const cause = { waitsOn: task, reason: 'It is not known what that task leaves.' };
  return [
    doubt === undefined && module?.subject === undefined
      ? effectsOfModule(module, args)
      : makeSubjectUnknown(machine, module, args, cause),
    ...(mode === 'checked' && statusOf(outcome) === 'failed' ? [effectsOnMissedFiles(machine, item, outcome)] : []),
  ];
}

/** A module that fails in check mode for want of a planned file names it, although its arguments may not. */
function effectsOnMissedFiles({ files }: PlannedMachine, { job }: Item, outcome: TaskOutcome): SideEffects {
  const named = pathsIn(faultIn(outcome, job.leaf.position).message.replace(/\.(?=\s|$)/g, ''));
  return { rewrites: named.filter((path) => files.touched.has(path) && files.nodeAt(path)?.stat.kind === 'file') };
}

function reportsNoChange({ job: { leaf } }: Item): boolean {
  return leaf.kind === 'task' && leaf.changedWhen.includes(false);
}

async function machineOf({ machines, reader }: Trial, item: Item): Promise<PlannedMachine | undefined> {
  try {
    const { value } = await reader.evaluate(() => targetOf(item));
    return value && machines.of(value.connection);
  } catch (error) {
    if (error instanceof TsibleError) return undefined;
    throw error;
  }
}
