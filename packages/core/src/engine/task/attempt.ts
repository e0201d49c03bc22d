import { TsibleError } from '../../errors/index.js';
import { faultOf } from '../../events/index.js';
import { convert, ModuleError } from '../../module/index.js';
import type { Task } from '../../playbook/index.js';
import { Dict, Expression, toText, type Value } from '../../values/index.js';
import { namespaced, withoutRestricted } from '../../vars/index.js';
import { runAsync } from './async.js';
import { type Call, prepareCall } from './call.js';
import { withDeadline } from './deadline.js';
import { shownDelegate } from './delegate.js';
import { InventoryPreview, isInventoryEffect } from './inventory-preview.js';
import { invoke } from './invoke.js';
import type { Item } from './job.js';
import { discardShells, discardShellsIfProgramDiffers, mayHaveChangedHost, noteChange } from './new-shells.js';
import { NO_TRACEBACK, registeredValue, statusOf, type TaskOutcome } from './outcome.js';
import { resultEvent } from './result-event.js';

const DEFAULT_RETRIES = 3;
const DEFAULT_DELAY_SECONDS = 5;

/** Runs a task's module for one item, and retries it as `until` and `retries` ask. */
export async function attemptUntilDone(item: Item, task: Task): Promise<TaskOutcome> {
  const early = await item.readAhead?.();
  if (early !== undefined) {
    item.job.attempts ||= 1;
    return isFinal(early) ? early : withNotifications(item, task, await applyResultConditions(item, task, early));
  }
  const call = await prepareCall(item, task);
  return attemptCall(call, await retriesOf(item, task));
}

export async function retriesOf({ evaluator }: Item, { until }: Task): Promise<number> {
  return Math.max(0, (await evaluator.keyword('retries', convert.int)) ?? (until.length > 0 ? DEFAULT_RETRIES : 0));
}

export async function attemptCall(call: Call, retries: number): Promise<TaskOutcome> {
  const { item, task } = call;
  const { evaluator, job } = item;
  const { runtime } = job;
  discardShellsIfProgramDiffers(call);
  for (let attempt = 1; ; attempt++) {
    job.attempts = Math.max(job.attempts, attempt);
    let outcome = await runAndNoteChange(call);
    if (isFinal(outcome)) return outcome;
    if (retries > 0) outcome.result.set('attempts', attempt);
    outcome = await applyResultConditions(item, task, outcome);
    if (retries === 0 || (await isDone(item, task, outcome))) return withNotifications(item, task, outcome);
    if (attempt > retries) return withNotifications(item, task, retriesExhausted(outcome, retries, task));
    const seconds = (await evaluator.keyword('delay', convert.float)) ?? DEFAULT_DELAY_SECONDS;
    const delayMs = (seconds < 0 ? 1 : seconds) * 1000;
    const result = new Dict(outcome.result).set('retries', retries + 1);
    runtime.emit({
      type: 'task-retry',
      ...resultEvent(job, { ...outcome, result, noLog: item.noLog || outcome.noLog, delegate: shownDelegate(item) }),
      attempt,
      retriesLeft: retries - attempt + 1,
      delayMs,
    });
    await runtime.pause(delayMs);
    // A retry waits for something on the host to change, so it gets a new shell.
    discardShells(call);
    noteChange(call);
  }
}

function isFinal(outcome: TaskOutcome): boolean {
  return statusOf(outcome) === 'unreachable' || outcome.isPlaybookError;
}

async function runAndNoteChange(call: Call): Promise<TaskOutcome> {
  let outcome: TaskOutcome | undefined;
  try {
    outcome = await runOnce(call);
    return outcome;
  } finally {
    if (mayHaveChangedHost(call, outcome)) noteChange(call);
  }
}

async function runOnce(call: Call): Promise<TaskOutcome> {
  const asyncSeconds = (await call.item.evaluator.keyword('async', convert.int)) ?? 0;
  return withTimeout(call, (signal) =>
    asyncSeconds > 0 ? runAsync(call, asyncSeconds, signal) : invoke(call, signal),
  );
}

/** Applies the task's `timeout`. */
export async function withTimeout(
  call: Call,
  start: (signal: AbortSignal) => Promise<TaskOutcome>,
): Promise<TaskOutcome> {
  const { evaluator, job } = call.item;
  const { runtime } = job;
  const seconds = (await evaluator.keyword('timeout', convert.int)) ?? runtime.project.settings.taskTimeout;
  // A controller-only module such as `pause` has no work to finish, so the first interrupt stops it.
  const signal = call.module.controllerOnly ? runtime.stopSignal : runtime.signal;
  if (seconds <= 0) return start(signal);
  const timedOut = new ModuleError('timeout', `Timed out after ${seconds} second(s).`, {
    result: { timedout: { period: seconds } },
  });
  return withDeadline(seconds, signal, timedOut, start);
}

/** Applies `changed_when` and then `failed_when`. Both can read the result so far, and its facts. */
async function applyResultConditions(item: Item, task: Task, outcome: TaskOutcome): Promise<TaskOutcome> {
  const { result } = outcome;
  const hadFailed = result.get('failed') === true;
  exposeResult(item, task, outcome);
  for (const [key, conditions] of [
    ['changed', task.changedWhen],
    ['failed', task.failedWhen],
  ] as const) {
    if (conditions.length === 0 || result.get('skipped') === true) continue;
    try {
      result.set(key, await item.evaluator.allHold(conditions));
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      result.set('failed', true).set(`${key}_when_result`, error.message);
      return { ...outcome, fault: faultOf(error) };
    }
    if (key === 'failed') result.set('failed_when_result', result.get('failed') ?? false);
    if (hadFailed && result.get('failed') === false) result.set('failed_when_suppressed_exception', NO_TRACEBACK);
    exposeResult(item, task, outcome);
  }
  if (hadFailed || result.get('failed') !== true) return outcome;
  const position = task.failedWhen.find((condition) => condition instanceof Expression)?.position ?? task.position;
  return {
    ...outcome,
    fault: faultOf(new TsibleError('failed-when', "A 'failed_when' expression evaluated to 'True'.", { position })),
  };
}

/** Makes the result and its facts visible to the task's conditions and to the next item, before they are committed. */
export function exposeResult(
  { uncommittedVars, evaluator, job }: Item,
  { register }: Task,
  outcome: TaskOutcome,
): void {
  if (register !== undefined) uncommittedVars.set(register, registeredValue(outcome));
  for (const { effect } of outcome.effects) {
    if (effect.kind === 'include-vars') for (const [name, value] of effect.vars) uncommittedVars.set(name, value);
    if (effect.kind === 'set-facts') for (const [name, value] of effect.facts) uncommittedVars.set(name, value);
    if (effect.kind !== 'gathered-facts') continue;
    const known = evaluator.scope.get('ansible_facts');
    const added = namespaced(effect.facts);
    uncommittedVars.set('ansible_facts', new Dict([...(known instanceof Dict ? known : []), ...added]));
    if (job.runtime.project.settings.injectFacts)
      for (const [name, value] of withoutRestricted(effect.facts)) uncommittedVars.set(name, value);
  }
}

function isDone({ evaluator }: Item, { until }: Task, outcome: TaskOutcome): Promise<boolean> | boolean {
  return until.length > 0 ? evaluator.allHold(until) : statusOf(outcome) !== 'failed';
}

function retriesExhausted(outcome: TaskOutcome, retries: number, { position }: Task): TaskOutcome {
  const hadFailed = statusOf(outcome) === 'failed';
  outcome.result.set('attempts', retries).set('failed', true).set('exception', NO_TRACEBACK);
  if (hadFailed) return outcome;
  return {
    ...outcome,
    fault: faultOf(
      new TsibleError('retries-exhausted', `'until' was still false after ${retries} retries.`, { position }),
    ),
  };
}

/** Adds the handlers to notify, and any inventory change. If one item of a loop changes, unchanged ones notify too. */
export async function withNotifications(item: Item, task: Task, outcome: TaskOutcome): Promise<TaskOutcome> {
  const { job } = item;
  const status = statusOf(outcome);
  if (status !== 'ok' && status !== 'changed') return outcome;
  const effects = outcome.effects.map(({ effect }) => effect).filter(isInventoryEffect);
  // Ansible notifies before it finds that the inventory changed, so only a later item does (`inventory/changes-within-a-loop`).
  const notifies =
    status === 'changed' || (task.loop !== undefined && (effects.length === 0 || job.hasChangedInventory));
  for (const effect of effects) {
    const isChange = InventoryPreview.of(job.info, job.runtime.project.inventory).apply(effect, job.host.name);
    if (!isChange || task.changedWhen.length > 0) continue;
    outcome.result.set('changed', true);
    job.hasChangedInventory = true;
  }
  return notifies ? { ...outcome, notify: await notificationsOf(item) } : outcome;
}

export async function notificationsOf({ evaluator }: Item): Promise<string[]> {
  const names = (value: Value): string[] => (Array.isArray(value) ? value.flatMap(names) : [toText(value)]);
  return (await evaluator.keyword('notify', names)) ?? [];
}
