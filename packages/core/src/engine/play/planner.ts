import type { InventoryHost } from '../../inventory/index.js';
import type { Play } from '../../playbook/index.js';
import type { Perform } from '../task/execute.js';
import type { Job } from '../task/job.js';
import type { TaskOutcome } from '../task/outcome.js';
import type { TaskRuntime } from '../task/runtime.js';
import type { Handlers } from './handlers.js';

/** The interface through which a play is planned and not run. `plan` implements it. */
export interface Planner {
  /** Takes the place of `executeJob`. `perform` is used only for an include or a `meta`. */
  execute(job: Job, perform: Perform, handlers: Handlers): Promise<TaskOutcome>;
  /** Runs what these jobs have included, which is as uncertain as the include was. */
  including(jobs: readonly Job[], work: () => Promise<void>): Promise<void>;
  /** Whether the host is sure to meet this failure to load an include. */
  failsToInclude(job: Job, outcome: TaskOutcome): boolean;
  /**
   * Runs a block that has a `rescue`. `body` resolves to the hosts that have failed in it. `rescue` gets those, and
   * also the hosts that may fail there.
   */
  rescuing(
    runtime: TaskRuntime,
    hosts: readonly InventoryHost[],
    body: () => Promise<InventoryHost[]>,
    rescue: (hosts: readonly InventoryHost[]) => Promise<void>,
  ): Promise<void>;
  /** Takes an error that would end the run. Returns true if it only means that the rest of the play is unknown. */
  givesUpPlay(play: Play, error: unknown, taskId: number): boolean;
}
