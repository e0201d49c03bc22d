import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Task } from '../../playbook/index.js';
import { moduleOf } from '../project/written-task.js';
import { Evaluator } from '../task/evaluator.js';
import { resolveTarget } from '../task/target.js';
import type { Batch } from './batch.js';

/**
 * Opens the connections of all hosts at once, not only of the few that hold a fork. It waits for a task that
 * is sure to need them: a play may create a host, or set its address, before its first use.
 */
export async function warmConnections(batch: Batch, task: Task, hosts: readonly InventoryHost[]): Promise<void> {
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
  for (const host of hosts.filter(({ name }) => !run.warmed.has(name))) {
    run.warmed.add(host.name);
    try {
      const evaluator = await Evaluator.open(batch.runtime, task, host);
      run.connections.warm(
        await resolveTarget({ runtime: batch.runtime, host, variables: evaluator, keywords: evaluator }),
      );
    } catch (error) {
      // The task meets the same error, and reports it for this host.
      if (!(error instanceof TsibleError)) throw error;
    }
  }
}
