import { TsibleError } from '../../errors/index.js';
import type { PlannedChange, TaskAnswer } from '../../events/index.js';
import type { ConnectionSettings } from '../../host/index.js';
import { convert, type Signature } from '../../module/index.js';
import type { Condition } from '../../playbook/index.js';
import type { RenderContext } from '../../template/index.js';
import {
  Assumed,
  type Basis,
  Dict,
  type PlannedTask,
  type Raw,
  Unknown,
  type UnknownCause,
} from '../../values/index.js';
import type { Perform } from '../task/execute.js';
import type { Item, Job, JobPlan, ModuleAccess } from '../task/job.js';
import { outcomeOf, statusOf, type TaskOutcome } from '../task/outcome.js';
import { answerOf, type TriedItem, taskChangesOf } from './answer.js';
import { accessFor, attemptPlanned } from './attempt.js';
import { firstFalseOfWhen } from './conditions.js';
import { isGuarded } from './every-run.js';
import type { Machines } from './machines.js';
import { type HostProgress, joinReaches, type Reach, SURE } from './reach.js';
import { Reader } from './reader.js';
import { ignoresErrors, settle } from './settle.js';
import type { Trial } from './trial.js';

/**
 * One task on one host under a plan. Each item goes through these stages, which gather what they learn in a `Trial`:
 *
 * 1. `firstFalse` evaluates `when`, and decides how sure it is that the item runs.
 * 2. `attempt.ts` runs the module: against the plan, in check mode, or for real.
 * 3. `settle.ts` asks `prediction.ts` what is known of the result, has `record-effects.ts` update the machine's plan,
 *    applies `changed_when` and its like, and asks `unknown.ts` whether the answer is definite.
 *
 * Then `answer.ts` sums up the items.
 */
export class PlannedJob implements JobPlan {
  readonly #reader: Reader;
  readonly #items: TriedItem[] = [];
  #trial: Trial;

  constructor(
    private readonly job: Job,
    readonly task: PlannedTask,
    private readonly machines: Machines,
    private readonly progress: HostProgress,
    private readonly outerReach: Reach,
  ) {
    this.#reader = new Reader(task, machines.controller, outerReach.basis);
    this.#trial = this.#newTrial();
  }

  /** How sure it is that the host gets past the task's conditions. */
  get reach(): Reach {
    const { doubt, isEveryRun } = this.#items.find(({ trial }) => trial.reach.doubt)?.trial.reach ?? this.outerReach;
    return { doubt, isEveryRun, basis: this.#reader.basis };
  }

  get maySetOtherVariables(): boolean {
    return this.#items.some(({ maySetOtherVariables }) => maySetOtherVariables);
  }

  readonly watch = (context: RenderContext): RenderContext => ({
    ...context,
    plan: this.#reader,
    onRead: (kind, path) => {
      const isTemplate = kind === 'file' && this.job.module?.controllerFile?.folder === 'templates';
      if (isTemplate) this.#reader.onTemplateFile(path);
      else if (kind !== 'env') this.#reader.onControllerPath(path);
    },
  });

  /** `given` is how a run performs the task. A `meta` that may not be reached is not performed. */
  performWith(given: Perform): Perform {
    const { leaf } = this.job;
    if (leaf.kind === 'task') return (item) => attemptPlanned(this.#trial, item, leaf);
    const endsPlay = leaf.kind === 'meta' && leaf.operation.startsWith('end_');
    return async (item) =>
      endsPlay && this.#trial.reach.doubt ? outcomeOf(Dict.from({ changed: false })) : given(item);
  }

  async firstFalse(item: Item): Promise<Condition | undefined> {
    this.#trial = this.#newTrial();
    this.#reader.hidesReasons = item.noLog;
    const { value, unknown } = await firstFalseOfWhen(this.#trial, item);
    const doubt = unknown ?? (value === undefined ? await this.#doubtOfRunOnce(item) : undefined);
    this.#trial.reach = joinReaches(this.outerReach, { ...SURE, doubt, basis: this.#reader.basis });
    return value;
  }

  accessFor(call: ModuleAccess & { item: Item; connection: ConnectionSettings }, module: Signature): ModuleAccess {
    return accessFor(this.#trial, call, module);
  }

  async settle(item: Item, outcome: TaskOutcome): Promise<TaskOutcome> {
    const trial = this.#trial;
    const { runtime, host } = this.job;
    const settled = await settle(trial, item, outcome);
    const { mayFail } = settled;
    if (mayFail !== undefined && runtime.wouldRescue(host) && !(await ignoresErrors(trial, item)))
      this.progress.noteMayFail({ waitsOn: this.task, reason: 'That task may fail, and its block has a rescue.' });
    const isGuardedCommand = Boolean(trial.findings?.runsCommand && !trial.findings.cause) && isGuarded(trial, item);
    this.#items.push({ ...settled, trial, isGuardedCommand, host: item.delegate?.name ?? host.name });
    return settled.unknown === undefined ? settled.outcome : { ...settled.outcome, mayChange: true };
  }

  /** Ends the job. Returns its answer, its changes that the machine's plan does not hold, and the outcome to commit. */
  finish(outcome: TaskOutcome): { answer: TaskAnswer; changes: [string, PlannedChange][]; outcome: TaskOutcome } {
    const { leaf, module, runtime, host } = this.job;
    const isRescued = runtime.wouldRescue(host);
    const answer = answerOf({
      task: this.task,
      leaf,
      module,
      outcome,
      isRescued,
      items: this.#items,
      basis: this.#reader.basis,
    });
    const mayChange = answer.answer === 'unknown' && !['failed', 'unreachable'].includes(statusOf(outcome));
    const basis = this.#basisOfResult(answer);
    if (answer.answer === 'change' || mayChange) {
      const doubt = mayChange ? { waitsOn: this.task, reason: 'That task may notify this handler.' } : undefined;
      for (const name of outcome.notify) this.progress.notify(name, { doubt, isEveryRun: answer.runsEveryTime, basis });
    }
    const provisional = (result: Dict<Raw>): Raw =>
      new Assumed(
        outcome.items.length > 0 ? this.#loopResult(result) : (outcome.provisional?.(result) ?? result),
        basis,
      );
    const changes = taskChangesOf(this.task, this.#items);
    return { answer, changes, outcome: { ...outcome, mayChange, provisional } };
  }

  /** With a `run_once` that is not known, each host is given the task, and any may be left out of it. */
  async #doubtOfRunOnce({ evaluator }: Item): Promise<UnknownCause | undefined> {
    if (this.job.leaf.context.keywords.run_once === undefined) return undefined;
    try {
      return (await this.#reader.evaluate(() => evaluator.keyword('run_once', convert.bool))).unknown;
    } catch (error) {
      if (error instanceof TsibleError) return undefined;
      throw error;
    }
  }

  /** The result of a command that runs every time says nothing about the host. */
  #basisOfResult({ runsEveryTime }: TaskAnswer): Basis {
    const { basis } = this.#reader;
    const isOfHost = this.#items.some(({ trial }) => trial.mode !== undefined);
    return { ...basis, readsHost: !runsEveryTime && (basis.readsHost || isOfHost) };
  }

  #loopResult(result: Dict<Raw>): Dict<Raw> {
    const items = this.#items;
    const unknown = items.find(({ unknown, isEveryRun }) => unknown && !isEveryRun)?.unknown;
    if (items.some(({ isEveryRun }) => isEveryRun)) result.set('changed', true);
    if (unknown !== undefined && result.get('changed') !== true) result.set('changed', new Unknown(unknown));
    const maySkip = items.every(({ trial }) => trial.reach.doubt) ? items[0]?.trial.reach.doubt : undefined;
    if (maySkip !== undefined) result.set('skipped', new Unknown(maySkip));
    const mayFail = items.find(({ mayFail }) => mayFail)?.mayFail;
    const survives =
      this.job.leaf.context.keywords.ignore_errors !== undefined || this.job.runtime.wouldRescue(this.job.host);
    return mayFail !== undefined && survives ? result.set('failed', new Unknown(mayFail)) : result;
  }

  #newTrial(): Trial {
    Object.assign(this.#reader, { firstUnknown: undefined, isMarkedToRun: false });
    return { task: this.task, reader: this.#reader, machines: this.machines, reach: this.outerReach };
  }
}
