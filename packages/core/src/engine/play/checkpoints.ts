import type { InventoryHost } from '../../inventory/index.js';
import type { Leaf, Play, Task } from '../../playbook/index.js';
import type { RenderContext } from '../../template/index.js';
import type { Item, Job } from '../task/job.js';
import type { Outcome } from '../task/outcome.js';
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

/** The hosts that take a step, with the outcome of each that finished it before the run was resumed. */
export interface StepHosts {
  readonly hosts: readonly InventoryHost[];
  readonly recorded: ReadonlyMap<InventoryHost, Outcome>;
}

/** Gives a resumed run the outcomes of the tasks that are already finished. */
export interface CheckpointReader {
  /** For `order: shuffle`, which a resumed run must repeat. */
  readonly seed: string | undefined;
  /** Whether the plays that are left need not be started. */
  readonly isOver: boolean;
  /** `isShared` is for a step that one host takes for all. */
  hostsOfStep(batch: BatchHosts, leaf: Leaf, hosts: readonly InventoryHost[], isShared: boolean): Promise<StepHosts>;
  /** Whether the host took this step next in the earlier run; `undefined` if it has caught up. */
  tookNext(play: Play, leaf: Leaf, host: InventoryHost): boolean | undefined;
  /** Whether the host still has finished tasks to replay. */
  isAhead(host: InventoryHost): boolean;
}

/** Records a run's progress, so that it can be resumed. */
export interface CheckpointWriter {
  /** Returns the context that the job must render with, so that what it reads is recorded. */
  watch(job: Job, context: RenderContext): RenderContext;
  /** Runs one loop item, or the whole of a task without a loop, unless the earlier run finished it. */
  perform(item: Item, task: Task, work: () => Promise<Outcome>): Promise<Outcome>;
  finish(job: Job, outcome: Outcome): void;
  /** Records a `poll: 0` job that runs on the controller. Call what it returns once the job has done its work. */
  startBackground(play: Play, leaf: Leaf, host: InventoryHost): () => void;
  /** Runs a block that has `rescue` or `always`, or its `rescue` section. */
  within(section: 'block' | 'rescue', hosts: readonly InventoryHost[], work: () => Promise<void>): Promise<void>;
  /** The host has left the run, or `clear_host_errors` has brought it back. */
  mark(kind: 'stopped' | 'cleared', host: string): void;
}

/** How a play reaches the journal. `resume` implements it. */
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
    tookNext: () => undefined,
    isAhead: () => false,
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
