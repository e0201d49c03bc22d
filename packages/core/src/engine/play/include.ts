import { ParseError, placed, TsibleError } from '../../errors/index.js';
import { CENSORED_LABEL } from '../../events/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import { convert } from '../../module/index.js';
import { type Include, includeTarget, loadIncluded, type Step, templatesToApply } from '../../playbook/index.js';
import { asWritten, Dict, isTruthy, repr, toText } from '../../values/index.js';
import { sortedByName } from '../task/arguments.js';
import type { Item, Job } from '../task/job.js';
import { labelOf } from '../task/loop.js';
import { failure, type Inclusion, outcomeOf, statusOf, type TaskOutcome } from '../task/outcome.js';
import type { Batch, RunSteps } from './batch.js';
import { commitResults, type Finished, reportOutcome } from './results.js';
import { planStep, runStepOn } from './step-plan.js';

/** The hosts that include one file or role with the same arguments, loop item and label. */
interface IncludeGroup extends Inclusion {
  readonly key: string;
  readonly jobs: Job[];
}

/** Evaluates an include for every host, then runs what each group of them included, one group after another. */
export async function runInclude(
  batch: Batch,
  include: Include,
  hosts: readonly InventoryHost[],
  runSteps: RunSteps,
): Promise<void> {
  const plan = await planStep(batch, include, hosts);
  if (plan === undefined) return;
  const groups = new Map<string, IncludeGroup>();
  const finished: Finished[] = [];
  for (const host of plan.hosts) {
    const { job, outcome } = await runStepOn(batch, include, host, plan, (item) => evaluate(item, include));
    finished.push({ job, outcome });
    if (statusOf(outcome) === 'ok' || outcome.isIgnored) addToGroups(groups, job, outcome.inclusions);
    await reportOutcome(batch, { job, outcome });
  }
  commitResults(batch, finished, plan);

  const loaded: { steps: Step[]; jobs: Job[] }[] = [];
  const outcomes = new Map(finished.map(({ job, outcome }) => [job, outcome]));
  for (const group of groups.values()) {
    const { steps, failed } = await load(batch, include, group, plan);
    for (const { job, outcome } of failed) outcomes.set(job, outcome);
    loaded.push({ steps, jobs: group.jobs });
  }
  // An include is recorded as finished only after its file has been loaded.
  for (const [job, outcome] of outcomes) batch.run.recorder.finish(job, outcome);
  for (const { steps, jobs } of loaded) {
    const members = jobs.map(({ host }) => host);
    const work = (): Promise<void> => runSteps(batch, steps, members);
    await (batch.run.planner?.including(jobs, work) ?? work());
  }
}

async function evaluate(item: Item, include: Include): Promise<TaskOutcome> {
  const { evaluator, loopVars, noLog } = item;
  const args = convert.dict(await evaluator.render(include.args[0] ?? null));
  const shown = noLog ? CENSORED_LABEL : await labelOf(item);
  const applied = templatesToApply(include);
  const withApplied = applied.size === 0 ? args : new Dict(args).set('apply', await evaluator.render(applied));
  const inclusions = [{ args: withApplied, loopVars, label: isTruthy(shown) ? toText(shown) : undefined }];
  const result =
    include.of === 'tasks'
      ? Dict.from({ include: args.get('file') ?? null, include_args: new Dict() })
      : Dict.from({ include_args: sortedByName(args) });
  return { ...outcomeOf(include.loop === undefined ? result.set('changed', false) : result), inclusions };
}

/** A host whose loop has the same item twice includes the file twice, so each repeat gets its own group. */
function addToGroups(groups: Map<string, IncludeGroup>, job: Job, wanted: readonly Inclusion[]): void {
  const repeats = new Map<string, number>();
  for (const inclusion of wanted) {
    const identity = repr(asWritten([inclusion.args, inclusion.loopVars, inclusion.label ?? null]));
    const repeat = repeats.get(identity) ?? 0;
    repeats.set(identity, repeat + 1);
    const key = `${repeat} ${identity}`;
    const group = groups.get(key) ?? { ...inclusion, key, jobs: [] };
    group.jobs.push(job);
    groups.set(key, group);
  }
}

/**
 * A missing file or role, or a file that is not a task list, fails the hosts that included it. A syntax error ends the
 * run.
 */
async function load(
  batch: Batch,
  include: Include,
  group: IncludeGroup,
  plan: Parameters<typeof commitResults>[2],
): Promise<{ steps: Step[]; failed: Finished[] }> {
  const { run, env, play, hostStates } = batch;
  const { args, label, jobs } = group;
  try {
    const target = includeTarget(include, args, { env, play });
    const steps = await stepsOf(batch, include, group);
    for (const { host } of jobs) run.stats.count(host.name, 'ok');
    const live = jobs.filter(({ isReplayed }) => !isReplayed);
    if (live[0] !== undefined)
      run.emit({ type: 'included', task: live[0].info, target, hosts: live.map(({ host }) => host.name), label });
    return { steps, failed: [] };
  } catch (error) {
    if (
      !(error instanceof TsibleError) ||
      jobs.some(({ isReplayed }) => isReplayed) ||
      (error instanceof ParseError && error.code !== 'tasks-not-list')
    )
      throw placed(error, include.position);
    const outcome = failure(error, include.position);
    outcome.result.set('reason', error.message);
    const failed = jobs
      .filter(({ host }) => hostStates.runnable([host]).length > 0)
      .filter((job) => run.planner?.failsToInclude(job, outcome) ?? true)
      .map((job) => ({ job, outcome }));
    for (const finished of failed) await reportOutcome(batch, finished);
    commitResults(batch, failed, plan);
    return { steps: [], failed };
  }
}

/** Under `free` each host arrives alone. They share a loaded role as they would under `linear`. */
function stepsOf(batch: Batch, include: Include, { args, loopVars, key }: IncludeGroup): Promise<Step[]> {
  const read = (): Promise<Step[]> => loadIncluded(include, args, loopVars, batch);
  if (include.of !== 'role' || batch.settings.strategy === 'linear') return read();
  const roles = batch.includedRoles.get(include) ?? new Map<string, Promise<Step[]>>();
  const steps = roles.get(key) ?? read();
  batch.includedRoles.set(include, roles.set(key, steps));
  // A role that was missing for one host may be there when the next arrives.
  steps.catch(() => roles.delete(key));
  return steps;
}
