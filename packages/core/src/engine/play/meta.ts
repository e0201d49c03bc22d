import type { InventoryHost } from '../../inventory/index.js';
import type { Meta } from '../../playbook/index.js';
import { Dict } from '../../values/index.js';
import type { Item } from '../task/job.js';
import { outcomeOf, statusOf, type TaskOutcome } from '../task/outcome.js';
import { targetOf } from '../task/target.js';
import type { Batch, RunSteps } from './batch.js';
import { changeInventory } from './effects.js';
import { resolveNotifications } from './notifications.js';
import { commitResults, reportOutcome } from './results.js';
import { planStep, runStepOn } from './step-plan.js';

/** These evaluate `when` for each host. The other operations evaluate it for the first host, and apply to all. */
const PER_HOST: readonly Meta['operation'][] = ['noop', 'end_host', 'end_role', 'flush_handlers', 'reset_connection'];

/**
 * A meta task prints a banner for each host. It has a result only if it is skipped or its condition raises an error.
 */
export async function runMeta(
  batch: Batch,
  meta: Meta,
  hosts: readonly InventoryHost[],
  runSteps: RunSteps,
): Promise<void> {
  const acted: InventoryHost[] = [];
  const actsForAll = !PER_HOST.includes(meta.operation);
  for (const candidates of actsForAll ? [hosts] : hosts.map((host) => [host])) {
    const plan = await planStep(batch, meta, candidates, { actsForAll });
    const host = plan?.hosts[0];
    if (plan === undefined || host === undefined) continue;
    const finished = await runStepOn(batch, meta, host, plan, (item) => perform(batch, item, meta));
    const status = statusOf(finished.outcome);
    if (status === 'ok' && finished.job.isReplayed) await applyOperation(batch, host, meta);
    batch.run.recorder.finish(finished.job, finished.outcome);
    if (status === 'ok') acted.push(host);
    else await reportOutcome(batch, finished);
    // Callbacks hear of a host's handlers before the next host's banner, as in Ansible.
    if (status === 'ok' && meta.operation === 'flush_handlers' && batch.hostStates.hasNotifications(host))
      resolveNotifications(batch, [host], await batch.handlers.index());
    if (status === 'failed') commitResults(batch, [finished], plan);
  }
  if (meta.operation === 'flush_handlers') await runSteps(batch, [{ kind: 'flush' }], acted);
}

async function perform(batch: Batch, item: Item, meta: Meta): Promise<TaskOutcome> {
  const { run } = batch;
  if (meta.operation === 'reset_connection') await run.connections.reset((await targetOf(item)).connection);
  else await applyOperation(batch, item.job.host, meta);
  return outcomeOf(Dict.from({ changed: false }));
}

/** Applies the operation to the run's state. A resumed run repeats this. */
async function applyOperation(batch: Batch, host: InventoryHost, { operation, context }: Meta): Promise<void> {
  const { run, hostStates, playHosts } = batch;
  switch (operation) {
    case 'noop':
    case 'flush_handlers':
    case 'reset_connection':
      break;
    case 'end_host':
      hostStates.end(host);
      break;
    case 'end_role':
      if (context.role !== undefined) hostStates.leaveRole(host, context.role);
      break;
    case 'end_play':
    case 'end_batch':
      for (const member of hostStates.hosts) hostStates.end(member);
      if (operation === 'end_play') batch.ending = 'play';
      break;
    case 'clear_facts':
      for (const { name } of hostStates.hosts) run.project.variables.clearFacts(name);
      break;
    case 'clear_host_errors':
      hostStates.clearFailuresWithAlways();
      for (const { name } of hostStates.recoverUnreachable()) playHosts.restore(name);
      for (const name of playHosts.allHosts()) {
        if (run.hasLeftRun(name)) run.recorder.mark('cleared', name);
        run.failed.delete(name);
        run.unreachable.delete(name);
      }
      playHosts.refresh();
      break;
    case 'refresh_inventory':
      await run.project.readInventory({ usesCache: false });
      for (const change of run.inventoryEffects) changeInventory(run.project.inventory, change.effect, change.host);
  }
}
