import type { InventoryHost } from '../../inventory/index.js';
import { type Block, hasSelectedTask, isLeafSelected, type Leaf, type Step } from '../../playbook/index.js';
import type { Batch } from './batch.js';
import { runInclude } from './include.js';
import { runMeta } from './meta.js';
import { resolveNotifications } from './notifications.js';
import { runTask } from './task.js';

/** Runs steps in order for a set of hosts. A host's failure is never an exception: it is a state in `HostStates`. */
export async function runSteps(batch: Batch, steps: readonly Step[], hosts: readonly InventoryHost[]): Promise<void> {
  let present = hosts;
  for (const [index, step] of steps.entries()) {
    present = batch.hostStates.withoutUnreachable(present, (missed) => [...missed, ...steps.slice(index)]);
    const runnable = batch.hostStates.runnable(present);
    if (runnable.length === 0 || batch.run.isHalted) return;
    await runStep(batch, step, runnable);
  }
}

async function runStep(batch: Batch, step: Step, hosts: readonly InventoryHost[]): Promise<void> {
  switch (step.kind) {
    case 'block':
      if (step.rescue.length + step.always.length === 0) return runSteps(batch, step.body, hosts);
      return batch.run.recorder.within('block', hosts, () =>
        batch.hostStates.withAlways(step.always.length > 0 ? hosts : [], () => runBlock(batch, step, hosts)),
      );
    case 'flush':
      return flushHandlers(batch, hosts);
    case 'role':
      await runSteps(batch, step.body, hosts);
      for (const host of batch.hostStates.withoutUnreachable(hosts, (body) => [{ ...step, body }]))
        batch.hostStates.finishRole(host, step.role);
      return;
    default:
      return runLeaf(batch, step, batch.hostStates.eligibleFor(hosts, step));
  }
}

async function runLeaf(batch: Batch, leaf: Leaf, hosts: readonly InventoryHost[]): Promise<void> {
  if (hosts.length === 0 || !(leaf.context.isHandler || isLeafSelected(leaf, batch.run.project.tags))) return;
  switch (leaf.kind) {
    case 'task':
      return runTask(batch, leaf, hosts);
    case 'include':
      return runInclude(batch, leaf, hosts, runSteps);
    case 'meta':
      return runMeta(batch, leaf, hosts, runSteps);
  }
}

/** Healthy hosts finish the body, the failed ones then run `rescue`, and all join for `always`. */
async function runBlock(batch: Batch, block: Block, hosts: readonly InventoryHost[]): Promise<void> {
  const { hostStates } = batch;
  const { body, always } = block;
  // A `rescue` that the tags leave empty rescues nothing (`flow/rescue-left-empty-by-tags`).
  const rescue = hasSelectedTask(block.rescue, batch.run.project.tags) ? block.rescue : [];
  const runBody = (): Promise<void> => runSteps(batch, body, hosts);
  const catchFailures = (): Promise<InventoryHost[]> => hostStates.catchFailures(hosts, runBody);
  let afterBody = hosts;
  async function runRescue(failed: readonly InventoryHost[]): Promise<void> {
    afterBody = hostStates.withoutUnreachable(hosts, (missed) => [{ ...block, body: missed }]);
    if (rescue.length > 0) await batch.run.recorder.within('rescue', failed, () => runSteps(batch, rescue, failed));
  }
  const { planner } = batch.run;
  if (rescue.length === 0) await runBody().then(() => runRescue([]));
  else await (planner?.rescuing(batch.runtime, hosts, catchFailures, runRescue) ?? catchFailures().then(runRescue));
  const present = hostStates.withoutUnreachable(afterBody, (missed) => [{ ...block, body: missed, rescue: [] }]);
  if (always.length === 0) return;
  const failing = hostStates.takeFailing(present);
  await runSteps(batch, always, present);
  hostStates.resumeFailing(failing);
}

/**
 * Runs handlers in order of definition. If one notifies a later handler, that runs in this flush. An earlier one runs
 * in the next.
 */
async function flushHandlers(batch: Batch, hosts: readonly InventoryHost[]): Promise<void> {
  const { hostStates } = batch;
  if (!hosts.some((host) => hostStates.hasNotifications(host))) return;
  let end: number | undefined;
  for (let from = 0; from !== end && !batch.run.isHalted; ) {
    const index = await batch.handlers.index();
    end ??= index.size;
    resolveNotifications(batch, hosts, index);
    const runnable = hostStates.runnable(hosts);
    const next = index.firstOf(hostStates.notifiedBy(runnable), from, end);
    if (next === undefined) return;
    await runSteps(batch, [next.handler], hostStates.takeNotified(runnable, next.handler));
    from = next.place + 1;
  }
}
