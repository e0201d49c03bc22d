import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Task } from '../../playbook/index.js';
import type { Batch } from '../play/batch.js';
import { Evaluator } from './evaluator.js';
import { resolveTarget } from './target.js';

/**
 * Opens the connections of all hosts at once, not only of the few that hold a fork. It waits for a task that
 * is sure to need them: a play may create a host, or set its address, before its first use.
 */
export async function warmConnections(batch: Batch, task: Task, hosts: readonly InventoryHost[]): Promise<void> {
  const { run } = batch;
  const { when, keywords } = task.context;
  const module = typeof task.action === 'string' ? run.project.modules.find(task.action) : undefined;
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
      const evaluator = await Evaluator.open(batch, task, host);
      run.connections.warm(await resolveTarget({ batch, host, variables: evaluator, keywords: evaluator }));
    } catch (error) {
      // The task meets the same error, and reports it for this host.
      if (!(error instanceof TsibleError)) throw error;
    }
  }
}
