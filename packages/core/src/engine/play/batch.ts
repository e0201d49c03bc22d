import type { LimitFunction } from 'p-limit';
import type { InventoryHost } from '../../inventory/index.js';
import type { LoadEnvironment, Play, Step, Task } from '../../playbook/index.js';
import type { BatchHosts } from './checkpoints.js';
import type { PlaySettings } from './play-settings.js';
import type { RunState } from './run-state.js';
import type { SplitPlay } from './split.js';

/** One pass of a play over some of its hosts. */
export interface Batch extends BatchHosts {
  readonly run: RunState;
  readonly play: Play;
  readonly settings: PlaySettings;
  readonly env: LoadEnvironment;
  /** Present if the play also has hosts in other slices. */
  readonly split: SplitPlay | undefined;
  /** How many hosts it has, counting those that failed in an earlier play. */
  readonly size: number;
  /** Among the batches of the play. */
  readonly place: { readonly index: number; readonly count: number };
  /** By the task's position, so that hosts which include a file separately share a limit. */
  readonly throttles: Map<string | Task, LimitFunction>;
  /** Set by `meta: end_play`, and when too many hosts have failed. */
  ending: 'play' | 'playbook' | undefined;
}

/** Passed to the steps that hold other steps, so that they need not import the runner. */
export type RunSteps = (batch: Batch, steps: readonly Step[], hosts: readonly InventoryHost[]) => Promise<void>;
