import { withoutSourceLine } from '../../errors/index.js';
import type { TaskInfo } from '../../events/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import { type Leaf, titleOf } from '../../playbook/index.js';
import { writtenText } from '../../values/index.js';
import { moduleOf } from '../project/written-task.js';
import type { Batch } from './batch.js';
import type { HandlerIndex } from './handler-index.js';
import { definitionOf } from './task-definition.js';

/** Turns the hosts' notifications into handlers that are due, and emits an event for each. */
export function resolveNotifications(batch: Batch, hosts: readonly InventoryHost[], index: HandlerIndex): void {
  for (const [host, handler] of batch.hostStates.resolveNotifications(hosts, (name) => index.find(name)))
    batch.run.emit({ type: 'handler-notified', task: describeHandler(batch, handler), host: host.name });
}

/** The handler has not started, so nothing in it is rendered. */
function describeHandler({ run }: Batch, handler: Leaf): TaskInfo {
  const { project } = run;
  const [name, writtenAction] = [writtenText(handler.name ?? ''), writtenText(handler.action)];
  const noLog = handler.context.keywords.no_log !== undefined || project.settings.noLog;
  return {
    // Negative, so that it is not the id of any task that runs.
    id: -run.definitionId(handler),
    title: titleOf(handler, name),
    name,
    action: moduleOf(project, handler)?.name ?? writtenAction,
    writtenAction,
    isHandler: true,
    kind: handler.kind === 'task' ? 'module' : handler.kind,
    checkMode: project.variables.choices.checkMode,
    args: undefined,
    location: withoutSourceLine(handler.position?.locate()),
    role: handler.context.role,
    definition: () => definitionOf(run, handler, noLog),
  };
}
