import type { LimitFunction } from 'p-limit';
import type { InventoryHost } from '../../inventory/index.js';
import type { Include, LoadEnvironment, Play, Step, Task } from '../../playbook/index.js';
import type { BatchHosts } from './checkpoints.js';
import type { PlaySettings } from './play-settings.js';
import type { RunState } from './run-state.js';
import type { SplitPlay } from './split.js';

/** One pass of a play over the hosts that `serial` groups together. */
export interface Batch extends BatchHosts {
  readonly run: RunState;
  readonly play: Play;
  readonly settings: PlaySettings;
  readonly env: LoadEnvironment;
  /** Present if the play also has hosts in other slices. */
  readonly split: SplitPlay | undefined;
  /** The number of hosts in the batch, including those that failed in an earlier play. */
  readonly size: number;
  /** The batch's position among those of the play. */
  readonly place: { readonly index: number; readonly count: number };
  /** Keyed by the task's position, so that hosts which include a file separately share one limit. */
  readonly throttles: Map<string | Task, LimitFunction>;
  /** The roles that each `include_role` has loaded, by its arguments and loop item. */
  readonly includedRoles: Map<Include, Map<string, Promise<Step[]>>>;
  /** Set by `meta: end_play`, and when too many hosts have failed. */
  ending: 'play' | 'playbook' | undefined;
}

/** Passed to steps that contain other steps, so that they need not import `steps.ts`. */
export type RunSteps = (batch: Batch, steps: readonly Step[], hosts: readonly InventoryHost[]) => Promise<void>;
