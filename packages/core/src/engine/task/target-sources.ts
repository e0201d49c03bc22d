import type { InventoryHost } from '../../inventory/index.js';
import type { Evaluator } from './evaluator.js';
import type { TaskRuntime } from './runtime.js';

/** Variables are those of the host that is connected to; keywords are rendered for the task's own host. */
export interface TargetSources {
  readonly runtime: TaskRuntime;
  readonly host: InventoryHost;
  readonly variables: Evaluator;
  readonly keywords: Evaluator;
}
