import type { InventoryHost } from '../../inventory/index.js';
import type { Leaf, Play, Task } from '../../playbook/index.js';
import type { RenderContext } from '../../template/index.js';
import type { Item, Job } from '../task/job.js';
import type { TaskOutcome } from '../task/outcome.js';
import type { TaskRuntime } from '../task/runtime.js';
import type { Handlers } from './handlers.js';
import type { HostStates } from './host-states.js';
import type { PlayHosts } from './play-hosts.js';

/** The part of a batch that a replay reads and changes. */
export interface BatchHosts {
  readonly runtime: TaskRuntime;
  readonly playHosts: PlayHosts;
  readonly hostStates: HostStates;
  readonly handlers: Handlers;
}

/** The hosts that run a step, and the recorded outcome of each that finished it before the run was resumed. */
export interface StepHosts {
  readonly hosts: readonly InventoryHost[];
  readonly recorded: ReadonlyMap<InventoryHost, TaskOutcome>;
}

/** Gives a resumed run the outcomes of the tasks that are already finished. */
export interface CheckpointReader {
  /** The seed of `order: shuffle`, so that a resumed run has the same order. */
  readonly seed: string | undefined;
  /** Whether the remaining plays can be skipped. */
  readonly isOver: boolean;
  /** `isShared` is true for a step that one host runs on behalf of all. */
  hostsOfStep(batch: BatchHosts, leaf: Leaf, hosts: readonly InventoryHost[], isShared: boolean): Promise<StepHosts>;
  /**
   * Whether this step was the host's next one in the earlier run. Undefined once the host has nothing left to replay.
   */
  wasNextStep(play: Play, leaf: Leaf, host: InventoryHost): boolean | undefined;
  /** Whether the host still has finished tasks to replay. */
  isReplaying(host: InventoryHost): boolean;
}

/** Records a run's progress, so that it can be resumed. */
export interface CheckpointWriter {
  /** Returns the context that the job must render with, so that what it reads is recorded. */
  watch(job: Job, context: RenderContext): RenderContext;
  /** Runs one loop item, or the whole of a task without a loop, unless the earlier run finished it. */
  perform(item: Item, task: Task, work: () => Promise<TaskOutcome>): Promise<TaskOutcome>;
  finish(job: Job, outcome: TaskOutcome): void;
  /**
   * Records the start of a `poll: 0` job that runs on the controller. Call the returned function when the job has
   * finished.
   */
  startBackground(play: Play, leaf: Leaf, host: InventoryHost): () => void;
  /** Runs a block that has `rescue` or `always`, or its `rescue` section. */
  within(section: 'block' | 'rescue', hosts: readonly InventoryHost[], work: () => Promise<void>): Promise<void>;
  /** Records that the host has left the run, or that `clear_host_errors` has brought it back. */
  mark(kind: 'stopped' | 'cleared', host: string): void;
}

/** The interface through which a play uses the journal. `resume` implements it. */
export interface Checkpoints {
  readonly replay: CheckpointReader;
  readonly recorder: CheckpointWriter;
}

const NOTHING_RECORDED: StepHosts['recorded'] = new Map();

/** For a run without a journal. */
export const NO_CHECKPOINTS: Checkpoints = {
  replay: {
    seed: undefined,
    isOver: false,
    hostsOfStep: async (_batch, _leaf, hosts, isShared) => ({
      hosts: isShared ? hosts.slice(0, 1) : hosts,
      recorded: NOTHING_RECORDED,
    }),
    wasNextStep: () => undefined,
    isReplaying: () => false,
  },
  recorder: {
    watch: (_job, context) => context,
    perform: (_item, _task, work) => work(),
    finish: () => {},
    startBackground: () => () => {},
    within: (_section, _hosts, work) => work(),
    mark: () => {},
  },
};
