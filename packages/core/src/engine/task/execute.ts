import { TsibleError } from '../../errors/index.js';
import { CENSORED_LABEL } from '../../events/index.js';
import { convert } from '../../module/index.js';
import type { Condition, Loop } from '../../playbook/index.js';
import type { RenderContext } from '../../template/index.js';
import { Dict, type Raw, toText, UnknownValueError } from '../../values/index.js';
import { mayDebug, wantsRedo } from './debugger.js';
import { connectionFallbacks, delegateOf, shownDelegate } from './delegate.js';
import { withDiagnosis } from './diagnose.js';
import { Evaluator } from './evaluator.js';
import type { Item, Job } from './job.js';
import { labelOf, loopControl, loopSummary, loopVariables } from './loop.js';
import { failure, NO_TRACEBACK, outcomeOf, registeredValue, statusOf, type TaskOutcome } from './outcome.js';
import { ReadAhead } from './read-ahead.js';
import { resultEvent } from './result-event.js';

/** The work to do for each item whose `when` holds. */
export type Perform = (item: Item) => Promise<TaskOutcome>;

type Pass = Pick<Item, 'job' | 'evaluator' | 'uncommittedVars' | 'loopVars' | 'readAhead'>;

/**
 * Runs one task on one host: its loop and, for each item, `when`, `delegate_to` and `perform`. `watch` may wrap the
 * render context, to record what the task reads.
 */
export async function executeJob(
  job: Job,
  perform: Perform,
  watch?: (context: RenderContext) => RenderContext,
): Promise<TaskOutcome> {
  const uncommittedVars = new Dict<Raw>();
  const opened = await Evaluator.open(job.runtime, job.leaf, job.host);
  const evaluator = (watch === undefined ? opened : opened.in(watch(opened.context))).over(uncommittedVars);
  const whole: Pass = { job, evaluator, uncommittedVars, loopVars: new Dict() };
  const { loop } = job.leaf;
  if (loop === undefined) return runPass(whole, perform);
  try {
    return await runLoop(whole, loop, perform);
  } catch (error) {
    job.runtime.signal.throwIfAborted();
    // An error in the loop is raised only after `when` has been checked, so that it does not fail a skipped task.
    return runPass(whole, () => Promise.reject(error), error);
  }
}

async function runLoop(whole: Pass, loop: Loop, perform: Perform): Promise<TaskOutcome> {
  const { job, evaluator } = whole;
  const { runtime } = job;
  const items = await evaluator.templar.loopItems(loop.terms, loop.lookup, evaluator.context);
  const control = await loopControl(loop, evaluator);
  function passAt(index: number, base: Evaluator, readAhead?: Pass['readAhead']): Pass {
    const loopVars = loopVariables(control, items, index);
    return { job, evaluator: base.over(loopVars), uncommittedVars: whole.uncommittedVars, loopVars, readAhead };
  }
  const at = (index: number, base: Evaluator): Promise<Item> => itemOf(passAt(index, base));
  const ahead = ReadAhead.for(job, loop, control, { count: items.length, evaluator, at });
  // A lookup in `changed_when` or in a label may have side effects, so it discards the results that were read ahead.
  const inTurn = ahead === undefined ? evaluator : evaluator.watched(ahead.discard);
  const outcomes: TaskOutcome[] = [];
  for (const index of items.keys()) {
    if (index > 0 && control.pauseSeconds > 0 && job.plan === undefined)
      await runtime.pause(control.pauseSeconds * 1000).catch(() => {});
    if (runtime.stopSignal.aborted && index > 0) return interruptedLoop(outcomes, items.length, job);
    const pass = passAt(index, inTurn, ahead && (() => ahead.take(index)));
    const { label, outcome } = await withLabel(pass, await runPass(pass, perform));
    for (const [name, variable] of pass.loopVars) outcome.result.set(name, variable);
    outcomes.push(outcome);
    ahead?.note(outcome);
    if (job.leaf.register !== undefined) whole.uncommittedVars.set(job.leaf.register, registeredValue(outcome));
    const status = statusOf(outcome);
    if (job.leaf.kind === 'task' || status !== 'ok') {
      runtime.emit({
        type: 'item-result',
        ...resultEvent(job, outcome),
        label: outcome.noLog ? CENSORED_LABEL : label,
      });
    }
    if (status === 'unreachable' && !outcome.isIgnored && outcome.delegate === undefined) break;
    if (loop.breakWhen.length > 0 && (await pass.evaluator.allHold(loop.breakWhen))) break;
  }
  return loopSummary(outcomes);
}

/** An interrupted loop fails, even if every item that ran succeeded. */
function interruptedLoop(done: readonly TaskOutcome[], count: number, { leaf }: Job): TaskOutcome {
  const { result, ...summary } = loopSummary(done);
  const message = `Interrupted after ${done.length} of ${count} items.`;
  const failed = failure(new TsibleError('interrupted', message), leaf.position);
  failed.result.set('changed', result.get('changed') ?? false).set('results', result.get('results') ?? []);
  return { ...failed, noLog: summary.noLog };
}

/** Renders the item's label after the item has run, so that it can show the result. If that fails, the item fails. */
async function withLabel(pass: Pass, outcome: TaskOutcome): Promise<{ outcome: TaskOutcome; label: string }> {
  try {
    return { outcome, label: toText(await labelOf(pass)) };
  } catch (error) {
    if (error instanceof UnknownValueError) return { outcome, label: '(known only in a run)' };
    const failed = failure(error, pass.job.leaf.position);
    return { outcome: { ...failed, ...(await ignoredStatus(pass, failed)), noLog: outcome.noLog }, label: 'None' };
  }
}

async function itemOf(pass: Pass): Promise<Item> {
  const { job, evaluator, uncommittedVars, loopVars, readAhead } = pass;
  // If `no_log` cannot be rendered, the result is hidden.
  const noLog =
    (await evaluator.keyword('no_log', convert.bool).catch(() => true)) ?? job.runtime.project.settings.noLog;
  return {
    job,
    uncommittedVars,
    loopVars,
    readAhead,
    connectionEvaluator: evaluator,
    noLog,
    delegate: undefined,
    evaluator: evaluator.under(connectionFallbacks(job, evaluator)),
  };
}

async function runPass(pass: Pass, perform: Perform, loopError?: unknown): Promise<TaskOutcome> {
  const { runtime, leaf, plan } = pass.job;
  let item = await itemOf(pass);
  const { noLog } = item;
  let outcome: TaskOutcome;
  try {
    const conditions = plan === undefined ? item.evaluator.firstFalse(leaf.context.when) : plan.firstFalse(item);
    const unmet = await conditions.catch((error: unknown) => Promise.reject(loopError ?? error));
    if (unmet !== undefined) {
      const skip = { ...outcomeOf(skipped(unmet)), noLog };
      return plan === undefined && mayDebug(item) && (await wantsRedo(item, skip))
        ? runPass(pass, perform, loopError)
        : skip;
    }
    item = { ...item, ...(await delegateOf(pass)) };
    outcome = await perform(item);
  } catch (error) {
    runtime.signal.throwIfAborted();
    outcome = failure(error, leaf.position);
  }
  if (plan !== undefined) outcome = await plan.settle(item, outcome);
  return withDiagnosis(item, {
    ...outcome,
    ...(await ignoredStatus(item, outcome)),
    noLog: noLog || outcome.noLog,
    delegate: shownDelegate(item),
  });
}

function skipped(condition: Condition): Dict {
  const written = typeof condition === 'boolean' ? condition : condition.text;
  return Dict.from({
    changed: false,
    skipped: true,
    skip_reason: 'Conditional result was False',
    false_condition: written,
  });
}

async function ignoredStatus({ evaluator, job }: Pass, outcome: TaskOutcome): Promise<Partial<TaskOutcome>> {
  const status = statusOf(outcome);
  if (status !== 'failed' && status !== 'unreachable') return {};
  if (status === 'failed') outcome.result.set('exception', NO_TRACEBACK);
  try {
    return {
      isIgnored:
        (await evaluator.keyword(status === 'failed' ? 'ignore_errors' : 'ignore_unreachable', convert.bool)) ?? false,
    };
  } catch (error) {
    if (!(error instanceof TsibleError)) throw error;
    job.runtime.project.warn(`The failure is not ignored: ${error.message}`, error.position ?? job.leaf.position);
    return {};
  }
}
