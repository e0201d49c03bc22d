import pLimit, { type LimitFunction } from 'p-limit';
import { ParseError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Task } from '../../playbook/index.js';
import { attemptUntilDone } from '../task/attempt.js';
import { mayDebug, withDebugger } from '../task/debugger.js';
import type { Perform } from '../task/execute.js';
import { statusOf } from '../task/outcome.js';
import type { Batch } from './batch.js';
import { connectAhead } from './connect-ahead.js';
import { commitResults, type Finished, reportOutcome, withoutUnusedResult } from './results.js';
import { planStep, runStepOn } from './step-plan.js';

/** Runs one task on its hosts, as many at once as `forks` and `throttle` allow. */
export async function runTask(batch: Batch, task: Task, hosts: readonly InventoryHost[]): Promise<void> {
  const { run } = batch;
  const plan = await planStep(batch, task, hosts);
  if (plan === undefined) return;
  if (plan.throttle === 0)
    await connectAhead(
      batch,
      task,
      plan.hosts.filter((host) => !plan.recorded.has(host)),
    );

  const attempt: Perform = (item) => attemptUntilDone(item, task);
  const perform: Perform = (item) =>
    run.recorder.perform(item, task, () => (mayDebug(item) ? withDebugger(item, attempt) : attempt(item)));
  const runOn = async (host: InventoryHost): Promise<Finished[]> => {
    await run.options.pace();
    if (run.isHalted) return [];
    if (!plan.recorded.has(host)) run.emit({ type: 'host-start', task: plan.info, host: host.name });
    const finished = await runStepOn(batch, task, host, plan, perform);
    if (finished.job.ownConnection !== undefined) run.ownConnections.set(host.name, finished.job.ownConnection);
    refuseHiddenMissingModule(batch, finished);
    run.recorder.finish(finished.job, finished.outcome);
    await reportOutcome(batch, finished);
    return [withoutUnusedResult(finished)];
  };

  const throttle = throttleOf(batch, task, plan.throttle);
  const finished = await run.forEach(plan.hosts, (host) => {
    const inFork = (): Promise<Finished[]> => run.forks(runOn, host);
    return throttle === undefined ? inFork() : throttle(inFork);
  });
  discardShellsAfterChange(batch, finished.flat(), hosts);
  commitResults(batch, finished.flat(), plan);
}

/**
 * A module that cannot be found ends the run where `ignore_errors` or `rescue` would hide it. The task must not be in
 * the journal yet, or `--resume` would skip it.
 */
function refuseHiddenMissingModule({ hostStates }: Batch, { job, outcome }: Finished): void {
  const { leaf, module, host } = job;
  if (module !== undefined || typeof leaf.action !== 'string' || statusOf(outcome) !== 'failed') return;
  const fault = [outcome, ...outcome.items].find((each) => each.fault?.code === 'module-unknown')?.fault;
  if (fault !== undefined && (outcome.isIgnored || hostStates.wouldRescue(host)))
    throw new ParseError(fault.code, fault.message, { position: leaf.position, hint: fault.hint });
}

/**
 * A delegated task often changes its own host from outside, so that host's shells are discarded too. After a `pause`,
 * those of all hosts are.
 */
function discardShellsAfterChange(
  { run }: Batch,
  finished: readonly Finished[],
  hosts: readonly InventoryHost[],
): void {
  const jobs = finished.map(({ job }) => job).filter((job) => job.changedConnections !== undefined);
  if (jobs.length === 0) return;
  const isForAll = jobs.some(({ module }) => module?.firstHostOnly);
  const names = (isForAll ? hosts : jobs.map(({ host }) => host)).map(({ name }) => name);
  for (const name of names) run.connectedAhead.delete(name);
  run.connections.discardShells([
    ...jobs.flatMap((job) => [...(job.changedConnections?.values() ?? [])]),
    ...names.flatMap((name) => run.ownConnections.get(name) ?? []),
  ]);
}

function throttleOf({ throttles }: Batch, task: Task, limit: number): LimitFunction | undefined {
  if (limit <= 0) return undefined;
  const key = task.position === undefined ? task : `${task.position.source.path}:${task.position.offset}`;
  const throttle = throttles.get(key) ?? pLimit(limit);
  throttles.set(key, throttle);
  return throttle;
}
