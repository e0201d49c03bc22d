import type { InventoryHost } from '../../inventory/index.js';
import type { Leaf } from '../../playbook/index.js';
import { asWritten, Dict, Expression, writtenText } from '../../values/index.js';
import type { Job } from '../task/job.js';
import { type Outcome, resultEvent, statusOf } from '../task/outcome.js';
import type { Batch } from './batch.js';
import { commitEffects } from './effects.js';

export interface Finished {
  readonly job: Job;
  readonly outcome: Outcome;
}

/** Reports one host's result as soon as it is known. A notification of no handler ends the run instead. */
export async function reportOutcome({ job, outcome }: Finished): Promise<void> {
  const { batch, host, leaf } = job;
  if (statusOf(outcome) === 'changed') {
    for (const name of outcome.notify) {
      for (const handler of await batch.handlers.find(name, leaf.position)) batch.ledger.notify(host, handler);
    }
  }
  batch.run.emit({
    type: 'task-result',
    ...resultEvent(job, outcome),
    hasItems: outcome.hasItems,
    isIgnored: outcome.isIgnored,
    durationMs: performance.now() - job.startedAt,
    roundTrips: job.roundTrips,
  });
}

/**
 * Commits the results of a step in host order, once every host has finished it, so that what one host
 * reads in `hostvars` never depends on which was faster.
 */
export function settle(batch: Batch, finished: readonly Finished[], { isOnce = false, isFatal = false } = {}): void {
  const { ledger, run, settings } = batch;
  let hasFailure = false;
  for (const { job, outcome } of finished) {
    const owners = (isOnce ? ledger.hosts : [job.host]).map(({ name }) => name);
    const { register } = job.leaf;
    const status = statusOf(outcome);
    if (status === 'ok' || status === 'changed') commitEffects(batch, outcome, job.host, owners);
    if (register !== undefined)
      for (const name of owners) run.project.variables.store(name).runtime.set(register, outcome.result);
    hasFailure = count(job, outcome) || hasFailure;
  }
  if (!hasFailure || settings.strategy !== 'linear') return;
  if (isFatal) ledger.failAll();
  if ((ledger.doomedCount / ledger.hosts.length) * 100 > (settings.maxFailPercentage ?? 100)) {
    ledger.abort();
    batch.ending = 'playbook';
    // Ansible prints this twice (`flow/serial-failure`), and operators' scripts may count on it.
    run.emit({ type: 'no-hosts-remaining' });
    run.emit({ type: 'no-hosts-remaining' });
  }
}

/** Updates the recap and the ledger, and says whether the host has failed. */
function count(job: Job, outcome: Outcome): boolean {
  const {
    batch: { ledger, run },
    host,
    leaf,
  } = job;
  const status = statusOf(outcome);
  const changed = outcome.result.get('changed') === true ? (['changed'] as const) : [];
  if (status !== 'skipped' && status !== 'unreachable' && leaf.context.role !== undefined)
    ledger.noteRoleTask(host, leaf.context.role);
  if (status === 'skipped') {
    run.stats.count(host.name, 'skipped');
  } else if (outcome.isIgnored) {
    run.stats.count(host.name, 'ok', 'ignored', ...changed);
  } else if (status === 'unreachable') {
    run.stats.count(host.name, 'unreachable');
    ledger.lose(host);
  } else if (status === 'failed') {
    fail(job, host, outcome);
  } else if (leaf.kind !== 'include') {
    run.stats.count(host.name, 'ok', ...changed);
  }
  return !outcome.isIgnored && (status === 'failed' || status === 'unreachable');
}

function fail({ batch: { ledger, run }, leaf, info }: Job, host: InventoryHost, { result }: Outcome): void {
  const fate = ledger.fail(host);
  run.stats.count(host.name, fate);
  if (fate === 'failed') return;
  run.project.variables
    .store(host.name)
    .runtime.set('ansible_failed_task', describe(leaf, info.name))
    .set('ansible_failed_result', result);
}

function describe({ action, args, context, register }: Leaf, name: string): Dict {
  return Dict.from({
    name,
    action: writtenText(action),
    args: new Dict(args.map(asWritten).flatMap((layer) => (layer instanceof Dict ? [...layer] : []))),
    tags: [...context.tags],
    when: context.when.map((condition) => (condition instanceof Expression ? condition.text : condition)),
    register: register ?? null,
  });
}
