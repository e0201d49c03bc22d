import { NEAREST_KEYWORDS } from '../../playbook/index.js';
import { asWritten, Dict, Expression, type Value, writtenText } from '../../values/index.js';
import type { Job } from '../task/job.js';
import { type Outcome, registered, statusOf } from '../task/outcome.js';
import { resultEvent } from '../task/result-event.js';
import type { Batch } from './batch.js';
import { commitEffects } from './effects.js';

export interface Finished {
  readonly job: Job;
  readonly outcome: Outcome;
}

/** Reports one host's result as soon as it is known. A notification of no handler then ends the run. */
export async function reportOutcome(batch: Batch, finished: Finished): Promise<void> {
  const { job, outcome } = finished;
  const { host, leaf } = job;
  if (statusOf(outcome) === 'changed') {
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
  batch.run.emit({
    type: 'task-result',
    ...resultEvent(job, outcome),
    hasItems: outcome.items.length > 0,
    isIgnored: outcome.isIgnored,
    isRescued:
      statusOf(outcome) === 'failed' && !outcome.isIgnored && batch.hostStates.wouldRescue(host) && !batch.run.isHalted,
    attempts: job.attempts,
    durationMs: performance.now() - job.startedAt,
    roundTrips: job.roundTrips,
    isBridged: job.isBridged,
    endsRun,
  });
}

/** Only what `settle` needs, since it is kept until the last host has finished, and a result may be large. */
export function lightened(finished: Finished): Finished {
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
export function settle(batch: Batch, finished: readonly Finished[], { isOnce = false, isFatal = false } = {}): void {
  const { hostStates, run, settings } = batch;
  let hasFailure = false;
  for (const { job, outcome } of finished) {
    const owners = (isOnce ? hostStates.hosts : [job.host]).map(({ name }) => name);
    const { register } = job.leaf;
    const status = statusOf(outcome);
    if (status === 'ok' || status === 'changed') commitEffects(batch, job, outcome, owners);
    if (register !== undefined) {
      const stored = outcome.registered ?? registered(outcome);
      for (const name of owners) run.project.variables.store(name).runtime.set(register, stored);
    }
    hasFailure = count(batch, job, outcome) || hasFailure;
  }
  if (!hasFailure || settings.strategy !== 'linear') return;
  // A failure of today cannot take back what other hosts had finished before the run was resumed.
  const isNew = finished.some(({ job }) => !job.isReplayed);
  if (isFatal) hostStates.failAll(hostStates.hosts.filter((host) => !(isNew && run.replay.isAhead(host))));
  if (
    batch.ending !== 'playbook' &&
    (hostStates.doomedCount / batch.size) * 100 > (settings.maxFailPercentage ?? 100)
  ) {
    // The hosts still run their `always` sections and forced handlers.
    hostStates.failAll(hostStates.hosts);
    batch.ending = 'playbook';
    // Ansible prints this twice (`flow/serial-failure`), and operators' scripts may count on it.
    run.emit({ type: 'no-hosts-remaining' });
    run.emit({ type: 'no-hosts-remaining' });
  }
}

/** Updates the recap and `HostStates`, and says whether the host has failed. */
function count(batch: Batch, job: Job, outcome: Outcome): boolean {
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
    hostStates.lose(host);
  } else if (status === 'failed') {
    fail(batch, job, outcome);
  } else if (leaf.kind !== 'include') {
    run.stats.count(host.name, 'ok', ...changed);
  }
  return !outcome.isIgnored && (status === 'failed' || status === 'unreachable');
}

function fail({ hostStates, run }: Batch, job: Job, outcome: Outcome): void {
  const fate = hostStates.fail(job.host, { canRescue: !run.isHalted });
  run.stats.count(job.host.name, fate);
  if (fate === 'failed') return;
  run.project.variables
    .store(job.host.name)
    .runtime.set('ansible_failed_task', describe(job, outcome))
    .set('ansible_failed_result', outcome.result);
}

/** Keywords are as they are written, and so are the arguments where they were not rendered. */
function describe({ leaf: { action, args, context, loop, register }, info }: Job, outcome: Outcome): Dict {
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
