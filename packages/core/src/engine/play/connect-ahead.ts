import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Task } from '../../playbook/index.js';
import { moduleOf } from '../project/written-task.js';
import { Evaluator } from '../task/evaluator.js';
import { resolveTarget } from '../task/target.js';
import type { Batch } from './batch.js';

/**
 * Connects to all hosts at once, not only to those that hold a fork. It does so only for a task that is certain to need
 * the connections, because a play may create a host or set its address first.
 */
export async function connectAhead(batch: Batch, task: Task, hosts: readonly InventoryHost[]): Promise<void> {
  const { run } = batch;
  const { when, keywords } = task.context;
  const module = moduleOf(run.project, task);
  const isSure =
    module !== undefined &&
    !module.controllerOnly &&
    when.length === 0 &&
    task.loop === undefined &&
    keywords.delegate_to === undefined;
  if (!isSure || hosts.length <= run.project.settings.forks) return;
  for (const host of hosts.filter(({ name }) => !run.connectedAhead.has(name))) {
    run.connectedAhead.add(host.name);
    try {
      const evaluator = await Evaluator.open(batch.runtime, task, host);
      run.connections.warm(
        await resolveTarget({ runtime: batch.runtime, host, variables: evaluator, keywords: evaluator }),
      );
    } catch (error) {
      // The task will hit the same error, and report it for this host.
      if (!(error instanceof TsibleError)) throw error;
    }
  }
}
