import type { RunEvent } from '../../events/index.js';
import type { Connections } from '../../host/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Collections, Leaf, Play } from '../../playbook/index.js';
import type { PlayProgress } from '../../vars/index.js';
import type { Passwords } from '../project/passwords.js';
import type { Project } from '../project/project.js';

/** All that a task needs from the run around it. `play` builds one for each batch, and a unit test can build its own. */
export interface TaskRuntime {
  readonly project: Project;
  readonly play: Play;
  readonly playHosts: PlayProgress;
  readonly collections: Collections;
  readonly connections: Connections;
  readonly passwords: Passwords;
  /** Aborts to kill whatever is running. */
  readonly signal: AbortSignal;
  /** Aborts when nothing new may start, which is no later than `signal`. */
  readonly stopSignal: AbortSignal;
  /** True after an interruption, or an error that ends the whole run. */
  readonly isHalted: boolean;
  /** Whether the play also has hosts in other slices. */
  readonly isSplit: boolean;
  /** Whether a failure opens the debugger in a task without the keyword. */
  readonly debugsFailures: boolean;
  emit(event: RunEvent): void;
  /** Stops the run, as a first interrupt does. */
  stop(): void;
  /** Sleeps within a task. An interruption ends the sleep, and the task with it. */
  pause(ms: number): Promise<void>;
  /** Lets a `poll: 0` job outlast its task. If `work` rejects, the job counts as lost and its host as unreachable. */
  keepInBackground(job: BackgroundJob, work: Promise<void>): void;
  /** Whether any task of this run has reported a change on the host. */
  hasChanged(host: InventoryHost): boolean;
  /** Whether the host has left the run, because it failed or is unreachable. */
  hasLeftRun(host: string): boolean;
  /** Whether a `rescue` would handle a failure of the host at this point. */
  wouldRescue(host: InventoryHost): boolean;
}

export interface BackgroundJob {
  readonly leaf: Leaf;
  readonly host: InventoryHost;
  readonly title: string;
}
