import type { InventoryHost } from '../../inventory/index.js';
import type { Meta } from '../../playbook/index.js';
import { Dict } from '../../values/index.js';
import { executeJob } from '../task/execute.js';
import type { Item, Job } from '../task/job.js';
import { type Outcome, outcomeOf, statusOf } from '../task/outcome.js';
import { targetOf } from '../task/target.js';
import { announce, takeStep } from './announce.js';
import type { Batch, RunSteps } from './batch.js';
import { changeInventory } from './effects.js';
import { reportOutcome, settle } from './settle.js';

/** The others take the first host's `when`, and act for all. */
const PER_HOST: readonly Meta['operation'][] = ['noop', 'end_host', 'end_role', 'flush_handlers', 'reset_connection'];

/** A meta action has a banner for each host, and no result unless it is skipped or its condition is broken. */
export async function runMeta(
  batch: Batch,
  meta: Meta,
  hosts: readonly InventoryHost[],
  runSteps: RunSteps,
): Promise<void> {
  const acted: InventoryHost[] = [];
  const actsForAll = !PER_HOST.includes(meta.operation);
  for (const candidates of actsForAll ? [hosts] : hosts.map((host) => [host])) {
    const plan = await announce(batch, meta, candidates, { actsForAll });
    const host = plan?.hosts[0];
    if (plan === undefined || host === undefined) continue;
    const finished = await takeStep(batch, meta, host, plan, (job) => executeJob(job, (item) => perform(item, meta)));
    const status = statusOf(finished.outcome);
    if (status === 'ok' && finished.job.isReplayed) await act(finished.job, meta);
    batch.run.options.recorder?.finish(finished.job, finished.outcome);
    if (status === 'ok') acted.push(host);
    else await reportOutcome(finished);
    if (status === 'failed') settle(batch, [finished], plan);
  }
  if (meta.operation === 'flush_handlers') await runSteps(batch, [{ kind: 'flush' }], acted);
}

async function perform(item: Item, meta: Meta): Promise<Outcome> {
  const { run } = item.job.batch;
  if (meta.operation === 'reset_connection') await run.connections.reset((await targetOf(item)).connection);
  else await act(item.job, meta);
  return outcomeOf(Dict.from({ changed: false }));
}

/** What it does to the run's own state, which a resumed run must do again. */
async function act({ batch, host }: Job, { operation, context }: Meta): Promise<void> {
  const { run, ledger, roster } = batch;
  switch (operation) {
    case 'noop':
    case 'flush_handlers':
    case 'reset_connection':
      break;
    case 'end_host':
      ledger.end(host);
      break;
    case 'end_role':
      if (context.role !== undefined) ledger.leaveRole(host, context.role);
      break;
    case 'end_play':
    case 'end_batch':
      for (const member of ledger.hosts) ledger.end(member);
      if (operation === 'end_play') batch.ending = 'play';
      break;
    case 'clear_facts':
      for (const { name } of ledger.hosts) run.project.variables.clearFacts(name);
      break;
    case 'clear_host_errors':
      for (const { name } of ledger.recoverLost()) roster.restore(name);
      for (const name of roster.allHosts()) {
        if (run.isOut(name)) run.options.recorder?.mark('cleared', name);
        run.failed.delete(name);
        run.unreachable.delete(name);
      }
      roster.refresh();
      break;
    case 'refresh_inventory':
      await run.project.readInventory();
      for (const change of run.inventoryEffects) changeInventory(run.project.inventory, change.effect, change.host);
  }
}
