import { TsibleError } from '../../errors/index.js';
import { CENSORED_LABEL } from '../../events/index.js';
import { convert } from '../../module/index.js';
import type { Condition, Loop } from '../../playbook/index.js';
import type { RenderContext } from '../../template/index.js';
import { Dict, type Raw, toText } from '../../values/index.js';
import { connectionFallbacks, delegateOf, shownDelegate } from './delegate.js';
import { withDiagnosis } from './diagnose.js';
import { Evaluator } from './evaluator.js';
import type { Item, Job } from './job.js';
import { labelOf, loopControl, loopSummary, loopVariables } from './loop.js';
import { failure, NO_TRACEBACK, type Outcome, outcomeOf, registered, statusOf } from './outcome.js';
import { ReadAhead } from './read-ahead.js';
import { resultEvent } from './result-event.js';

/** What is done for each item that its conditions let through. */
export type Perform = (item: Item) => Promise<Outcome>;

type Pass = Pick<Item, 'job' | 'evaluator' | 'fresh' | 'loopVars' | 'readAhead'>;

/** One task on one host: its loop, and for each item the delegate, the conditions and the work itself.
 * `watch` may wrap the render context, to see what the task reads. */
export async function executeJob(
  job: Job,
  perform: Perform,
  watch?: (context: RenderContext) => RenderContext,
): Promise<Outcome> {
  const fresh = new Dict<Raw>();
  const opened = await Evaluator.open(job.runtime, job.leaf, job.host);
  const evaluator = (watch === undefined ? opened : opened.in(watch(opened.context))).over(fresh);
  const whole: Pass = { job, evaluator, fresh, loopVars: new Dict() };
  const { loop } = job.leaf;
  if (loop === undefined) return runPass(whole, perform);
  try {
    return await runLoop(whole, loop, perform);
  } catch (error) {
    job.runtime.signal.throwIfAborted();
    // A loop that cannot be evaluated is held back: it does not fail a task that `when` skips.
    return runPass(whole, () => Promise.reject(error), error);
  }
}

async function runLoop(whole: Pass, loop: Loop, perform: Perform): Promise<Outcome> {
  const { job, evaluator } = whole;
  const { runtime } = job;
  const items = await evaluator.templar.loopItems(loop.terms, loop.lookup, evaluator.context);
  const control = await loopControl(loop, evaluator);
  function passAt(index: number, base: Evaluator, readAhead?: Pass['readAhead']): Pass {
    const loopVars = loopVariables(control, items, index);
    return { job, evaluator: base.over(loopVars), fresh: whole.fresh, loopVars, readAhead };
  }
  const at = (index: number, base: Evaluator): Promise<Item> => itemOf(passAt(index, base));
  const ahead = ReadAhead.for(job, loop, control, { count: items.length, evaluator, at });
  // A lookup in `changed_when` or in a label may change what was read.
  const inTurn = ahead === undefined ? evaluator : evaluator.watched(ahead.forget);
  const outcomes: Outcome[] = [];
  for (const index of items.keys()) {
    if (index > 0 && control.pauseSeconds > 0) await runtime.pause(control.pauseSeconds * 1000).catch(() => {});
    if (runtime.stopSignal.aborted && index > 0) return cutShort(outcomes, items.length, job);
    const pass = passAt(index, inTurn, ahead && (() => ahead.take(index)));
    const { label, outcome } = await labelled(pass, await runPass(pass, perform));
    for (const [name, variable] of pass.loopVars) outcome.result.set(name, variable);
    outcomes.push(outcome);
    ahead?.note(outcome);
    if (job.leaf.register !== undefined) whole.fresh.set(job.leaf.register, registered(outcome));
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

/** A loop that an interruption ended has not done what it was to do, whatever became of its items. */
function cutShort(done: readonly Outcome[], count: number, { leaf }: Job): Outcome {
  const { result, ...summary } = loopSummary(done);
  const message = `Interrupted after ${done.length} of ${count} items.`;
  const failed = failure(new TsibleError('interrupted', message), leaf.position);
  failed.result.set('changed', result.get('changed') ?? false).set('results', result.get('results') ?? []);
  return { ...failed, noLog: summary.noLog };
}

/** The label is rendered after the item has run, and may show its result. One that cannot be rendered fails the item. */
async function labelled(pass: Pass, outcome: Outcome): Promise<{ outcome: Outcome; label: string }> {
  try {
    return { outcome, label: toText(await labelOf(pass)) };
  } catch (error) {
    const failed = failure(error, pass.job.leaf.position);
    return { outcome: { ...failed, ...(await ignoring(pass, failed)), noLog: outcome.noLog }, label: 'None' };
  }
}

async function itemOf(pass: Pass): Promise<Item> {
  const { job, evaluator, fresh, loopVars, readAhead } = pass;
  // Where `no_log` cannot be rendered, hiding is the safe side.
  const noLog =
    (await evaluator.keyword('no_log', convert.bool).catch(() => true)) ?? job.runtime.project.settings.noLog;
  return {
    job,
    fresh,
    loopVars,
    readAhead,
    own: evaluator,
    noLog,
    delegate: undefined,
    evaluator: evaluator.under(connectionFallbacks(job, evaluator)),
  };
}

async function runPass(pass: Pass, perform: Perform, heldError?: unknown): Promise<Outcome> {
  const { runtime, leaf } = pass.job;
  let item = await itemOf(pass);
  const { noLog } = item;
  let outcome: Outcome;
  try {
    const unmet = await item.evaluator
      .firstFalse(leaf.context.when)
      .catch((error: unknown) => Promise.reject(heldError ?? error));
    if (unmet !== undefined) return { ...outcomeOf(skipped(unmet)), noLog };
    item = { ...item, ...(await delegateOf(pass)) };
    outcome = await perform(item);
  } catch (error) {
    runtime.signal.throwIfAborted();
    outcome = failure(error, leaf.position);
  }
  return withDiagnosis(item, {
    ...outcome,
    ...(await ignoring(item, outcome)),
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

async function ignoring({ evaluator, job }: Pass, outcome: Outcome): Promise<Partial<Outcome>> {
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
