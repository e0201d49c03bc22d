import { TsibleError, withoutSourceLine } from '../../errors/index.js';
import type { TaskInfo, TaskKind } from '../../events/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import { convert } from '../../module/index.js';
import { type Leaf, type NearestKeyword, titleOf } from '../../playbook/index.js';
import { type Raw, Template, type Value, writtenText } from '../../values/index.js';
import { Evaluator } from '../task/evaluator.js';
import { executeJob, type Perform } from '../task/execute.js';
import { type Job, startJob } from '../task/job.js';
import { failure, type TaskOutcome } from '../task/outcome.js';
import type { Batch } from './batch.js';
import type { StepHosts } from './checkpoints.js';
import { readSliceChoice, runsInThisSlice, SLICES_VARIABLE } from './split.js';
import { definitionOf, writtenArguments } from './task-definition.js';

/** What is decided once for all the hosts of a step, from the variables of the first. */
export interface StepPlan extends StepHosts {
  readonly info: TaskInfo;
  readonly module: Job['module'];
  /** One host runs the step on behalf of all. */
  readonly isShared: boolean;
  readonly isOnce: boolean;
  /** A failure on one host fails them all. */
  readonly isFatal: boolean;
  readonly throttle: number;
}

/**
 * Plans a step and emits its start. Returns undefined if the step is declined under `--step`, or belongs to another
 * slice.
 */
export async function planStep(
  batch: Batch,
  leaf: Leaf,
  hosts: readonly InventoryHost[],
  { actsForAll = false } = {},
): Promise<StepPlan | undefined> {
  const [first] = hosts;
  if (first === undefined) return undefined;
  const { run, settings } = batch;
  const { project } = run;
  const evaluator = await Evaluator.open(batch.runtime, leaf, first);
  // A keyword that cannot be rendered must not fail a task that `when` skips. If the task runs, the keyword is rendered
  // again.
  const keyword = <T>(name: NearestKeyword, read: (value: Value) => T): Promise<T | undefined> =>
    evaluator.keyword(name, read).catch((error: unknown) => {
      if (error instanceof TsibleError) return undefined;
      throw error;
    });

  const search = { names: leaf.context.collections, collections: batch.env.collections, position: leaf.position };
  const module = project.moduleFinder.knownTo(await renderLeniently(leaf.action, evaluator), search);
  const isQuiet =
    (await keyword('no_log', convert.bool)) ?? (leaf.context.keywords.no_log !== undefined || project.settings.noLog);
  const name = (await renderLeniently(leaf.name ?? '', evaluator)).trim();
  const info: TaskInfo = {
    id: run.nextTaskId(),
    title: titleOf(leaf, name),
    name,
    action: module?.name ?? writtenText(leaf.action),
    writtenAction: writtenText(leaf.action),
    isHandler: leaf.context.isHandler,
    kind: kindOf(leaf, module),
    checkMode: (await keyword('check_mode', convert.bool)) ?? project.variables.choices.checkMode,
    args: project.settings.displayArgs && !isQuiet ? writtenArguments(leaf) : undefined,
    location: withoutSourceLine(leaf.position?.locate()),
    role: leaf.context.role,
    definition: () => definitionOf(run, leaf, isQuiet),
  };
  if (run.isStepping && leaf.kind !== 'meta' && !(await confirmStep(batch, info))) return undefined;

  const isLockstep = settings.strategy === 'linear';
  const wantsOnce = (await keyword('run_once', convert.bool)) ?? false;
  const wantsFatal = (await keyword('any_errors_fatal', convert.bool)) ?? project.settings.anyErrorsFatal;
  if (!isLockstep)
    checkFreeStrategy(batch, leaf, { wantsOnce, wantsFatal, firstHostOnly: module?.firstHostOnly ?? false });
  const isSingle = isLockstep && leaf.kind !== 'meta' && (wantsOnce || module?.firstHostOnly === true);
  const throttle = (await keyword('throttle', convert.int)) ?? 0;
  if (batch.split !== undefined) {
    const keywords = { runsOnce: isSingle, isFatal: isLockstep && wantsFatal, throttle };
    const choice = await evaluator.variable([SLICES_VARIABLE], readSliceChoice);
    if (!runsInThisSlice(batch.split, leaf, info.title, keywords, choice)) return undefined;
  }
  const isAlone = isSingle || actsForAll;
  const stepHosts = await run.replay.hostsOfStep(batch, leaf, hosts, isAlone);
  const live = stepHosts.hosts.filter((host) => !stepHosts.recorded.has(host)).map((host) => host.name);
  const progress = run.progress.at(leaf, batch.play, batch.place);
  if (live.length > 0) run.emit({ type: 'task-start', task: info, hosts: live, progress });
  return {
    info,
    module,
    ...stepHosts,
    isShared: isAlone,
    isOnce: isSingle && wantsOnce,
    isFatal: isSingle || wantsFatal,
    throttle,
  };
}

/** Runs a step on one host: calls `perform` for each item, or returns the outcome from the journal. */
export async function runStepOn(
  { runtime, run, handlers }: Batch,
  leaf: Leaf,
  host: InventoryHost,
  { info, module, recorded, isShared }: StepPlan,
  perform: Perform,
): Promise<{ job: Job; outcome: TaskOutcome }> {
  const job = startJob({ runtime, leaf, host, info, module, isShared, isReplayed: recorded.has(host) });
  try {
    const outcome =
      recorded.get(host) ??
      (await (run.planner?.execute(job, perform, handlers) ??
        executeJob(job, perform, (context) => run.recorder.watch(job, context))));
    return { job, outcome };
  } catch (error) {
    if (!runtime.signal.aborted || leaf.kind !== 'task') throw error;
    const killed = new TsibleError('killed', 'The task was killed, and may have done part of its work.');
    return { job, outcome: failure(killed, leaf.position) };
  }
}

function kindOf(leaf: Leaf, module: Job['module']): TaskKind {
  if (leaf.kind !== 'task') return leaf.kind;
  if (module?.shows !== undefined) return module.shows === 'message' ? 'debug' : 'command';
  return module?.gathersFacts ? 'facts' : 'module';
}

async function renderLeniently(name: Raw, evaluator: Evaluator): Promise<string> {
  if (!(name instanceof Template)) return writtenText(name);
  try {
    return convert.str(await evaluator.render(name, { markErrors: true }));
  } catch (error) {
    if (error instanceof TsibleError) return name.text;
    throw error;
  }
}

async function confirmStep({ run }: Batch, { title }: TaskInfo): Promise<boolean> {
  const question = `Perform task: TASK: ${title} (N)o/(y)es/(c)ontinue: `;
  const answer = ((await run.project.options.prompts.ask(question, { kind: 'step', echo: true })) ?? '')
    .trim()
    .toLowerCase();
  if (answer === 'c' || answer === 'continue') run.isStepping = false;
  return !run.isStepping || answer === 'y' || answer === 'yes';
}

function checkFreeStrategy(
  { run, settings }: Batch,
  leaf: Leaf,
  wants: Readonly<Record<'wantsOnce' | 'wantsFatal' | 'firstHostOnly', boolean>>,
): void {
  const { position } = leaf;
  if (wants.firstHostOnly) {
    const message = `'${writtenText(leaf.action)}' runs once for all hosts, which the ${settings.strategy} strategy cannot do.`;
    throw new TsibleError('strategy-conflict', message, { position, hint: 'Use the linear strategy for this play.' });
  }
  if (wants.wantsOnce)
    run.project.warn(
      `run_once has no effect with the ${settings.strategy} strategy: the task runs on every host.`,
      position,
    );
  if (wants.wantsFatal) run.project.warn(`any_errors_fatal has no effect with the ${settings.strategy} strategy.`);
}
