import { NEAREST_KEYWORDS } from '../../playbook/index.js';
import { asWritten, Dict, Expression, type Value, writtenText } from '../../values/index.js';
import type { Job } from '../task/job.js';
import { registeredValue, statusOf, type TaskOutcome } from '../task/outcome.js';
import { resultEvent } from '../task/result-event.js';
import type { Batch } from './batch.js';
import { commitEffects } from './effects.js';

export interface Finished {
  readonly job: Job;
  readonly outcome: TaskOutcome;
}

/** Reports one host's result as soon as it is known. Notifying a handler that does not exist ends the run. */
export async function reportOutcome(batch: Batch, finished: Finished): Promise<void> {
  const { job, outcome } = finished;
  const { host, leaf } = job;
  if (statusOf(outcome) === 'changed' || outcome.mayChange) {
    for (const name of outcome.notify) {
      await batch.handlers.check(name, leaf.position).catch((error: unknown) => {
        emitResult(batch, finished, true);
        throw error;
      });
      batch.hostStates.notify(host, name);
    }
  }
  emitResult(batch, finished, false);
}

function emitResult(batch: Batch, { job, outcome }: Finished, endsRun: boolean): void {
  const { host } = job;
  if (job.isReplayed) return;
  const ending = {
    type: 'task-result' as const,
    hasItems: outcome.items.length > 0,
    isIgnored: outcome.isIgnored,
    isRescued:
      statusOf(outcome) === 'failed' && !outcome.isIgnored && batch.hostStates.wouldRescue(host) && !batch.run.isHalted,
    attempts: job.attempts,
    durationMs: performance.now() - job.startedAt,
    roundTrips: job.roundTrips,
    isBridged: job.isBridged,
    endsRun,
  };
  batch.run.emit(Object.assign(ending, resultEvent(job, outcome)));
}

/** Drops what `commitResults` does not need. Results may be large, and are kept until the last host has finished. */
export function withoutUnusedResult(finished: Finished): Finished {
  const { job, outcome } = finished;
  const status = statusOf(outcome);
  if (job.leaf.register !== undefined || status === 'failed' || status === 'unreachable') return finished;
  const result = Dict.of(['changed', outcome.result.get('changed') ?? false], ['skipped', status === 'skipped']);
  return { job, outcome: { ...outcome, result, args: undefined, items: [] } };
}

/**
 * Commits the results of a step in host order, once every host has finished it, so that what one host
 * reads in `hostvars` never depends on which was faster.
 */
export function commitResults(
  batch: Batch,
  finished: readonly Finished[],
  { isOnce = false, isFatal = false } = {},
): void {
  const { hostStates, run, settings } = batch;
  let hasFailure = false;
  for (const { job, outcome } of finished) {
    const owners = (isOnce ? hostStates.hosts : [job.host]).map(({ name }) => name);
    const { register } = job.leaf;
    const status = statusOf(outcome);
    if (status === 'ok' || status === 'changed') commitEffects(batch, job, outcome, owners);
    if (register !== undefined) {
      const stored = outcome.registeredValue ?? registeredValue(outcome);
      for (const name of owners) run.project.variables.store(name).runtime.set(register, stored);
    }
    hasFailure = count(batch, job, outcome) || hasFailure;
  }
  if (!hasFailure || settings.strategy !== 'linear') return;
  // A new failure must not stop hosts that are still replaying tasks which they finished before the run was resumed.
  const isNew = finished.some(({ job }) => !job.isReplayed);
  if (isFatal) hostStates.failAll(hostStates.hosts.filter((host) => !(isNew && run.replay.isReplaying(host))));
  if (
    batch.ending !== 'playbook' &&
    (hostStates.failedCount / batch.size) * 100 > (settings.maxFailPercentage ?? 100)
  ) {
    // The hosts still run their `always` sections and forced handlers.
    hostStates.failAll(hostStates.hosts);
    batch.ending = 'playbook';
    // Ansible prints this twice (`flow/serial-failure`), and operators' scripts may count on it.
    run.emit({ type: 'no-hosts-remaining' });
    run.emit({ type: 'no-hosts-remaining' });
  }
}

/** Updates the recap and `HostStates`. Returns whether the host has failed. */
function count(batch: Batch, job: Job, outcome: TaskOutcome): boolean {
  const { hostStates, run } = batch;
  const { host, leaf } = job;
  const status = statusOf(outcome);
  const changed = outcome.result.get('changed') === true ? (['changed'] as const) : [];
  if (status !== 'skipped' && status !== 'unreachable' && leaf.context.role !== undefined)
    hostStates.noteRoleTask(host, leaf.context.role);
  if (status === 'skipped') {
    run.stats.count(host.name, 'skipped');
  } else if (outcome.isIgnored) {
    run.stats.count(host.name, 'ok', 'ignored', ...changed);
  } else if (status === 'unreachable') {
    run.stats.count(host.name, 'unreachable');
    hostStates.markUnreachable(host);
  } else if (status === 'failed') {
    fail(batch, job, outcome);
  } else if (leaf.kind !== 'include') {
    run.stats.count(host.name, 'ok', ...changed);
  }
  return !outcome.isIgnored && (status === 'failed' || status === 'unreachable');
}

function fail({ hostStates, run }: Batch, job: Job, outcome: TaskOutcome): void {
  const verdict = hostStates.fail(job.host, { canRescue: !run.isHalted });
  run.stats.count(job.host.name, verdict);
  if (verdict === 'failed') return;
  run.project.variables
    .store(job.host.name)
    .runtime.set('ansible_failed_task', describeFailedTask(job, outcome))
    .set('ansible_failed_result', outcome.result);
}

/**
 * The value of `ansible_failed_task`. Keywords are unrendered, and so are the arguments if the task failed before
 * rendering them.
 */
function describeFailedTask(
  { leaf: { action, args, context, loop, register }, info }: Job,
  outcome: TaskOutcome,
): Dict {
  const unset = (name: string): Value =>
    ['become', 'ignore_errors', 'no_log', 'run_once'].includes(name) ? false : null;
  const keywords = NEAREST_KEYWORDS.map((name) => [name, asWritten(context.keywords[name]?.[0] ?? unset(name))]);
  return Dict.from({
    name: info.name,
    action: writtenText(action),
    args:
      outcome.args ??
      new Dict(args.map((raw) => asWritten(raw)).flatMap((layer) => (layer instanceof Dict ? [...layer] : []))),
    tags: [...context.tags],
    when: context.when.map((condition) => (condition instanceof Expression ? condition.text : condition)),
    register: register ?? null,
    loop: asWritten(loop?.terms ?? null),
    ...Object.fromEntries(keywords),
  });
}
