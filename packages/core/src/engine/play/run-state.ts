import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import { TsibleError } from '../../errors/index.js';
import type { EventListener } from '../../events/index.js';
import { type ConnectionSettings, type Connections, createConnections } from '../../host/index.js';
import type { Effect } from '../../module/index.js';
import type { Leaf } from '../../playbook/index.js';
import type { Passwords } from '../project/passwords.js';
import type { Project } from '../project/project.js';
import { type CheckpointReader, type Checkpoints, type CheckpointWriter, NO_CHECKPOINTS } from './checkpoints.js';
import type { Planner } from './planner.js';
import type { Progress } from './progress.js';
import type { SplitPlay } from './split.js';
import { Stats } from './stats.js';

export interface RunOptions extends Passwords {
  /** Skip the tasks before the first whose name matches this glob. */
  readonly startAtTask?: string | undefined;
  /** Ask before each task. */
  readonly step?: boolean | undefined;
  /** Once it aborts, nothing new starts. It aborts no later than the project's signal does. */
  readonly stopSignal: AbortSignal;
  /** Awaited before each task on each host, so that a reader of events can catch up. */
  pace(): Promise<void> | undefined;
  readonly checkpoints?: Checkpoints | undefined;
  readonly planner?: Planner | undefined;
  /** Under `--slice`: for each play of the run, in order, what is known of it if it has hosts in other slices. */
  readonly splitPlays?: readonly (SplitPlay | undefined)[] | undefined;
}

/** The state that lasts for a whole run. */
export class RunState {
  readonly emit: EventListener;
  readonly connections: Connections;
  readonly replay: CheckpointReader;
  readonly recorder: CheckpointWriter;
  /** Set under `--plan`. */
  readonly planner: Planner | undefined;
  readonly stats = new Stats();
  /** Hosts that take no part in later plays. The exit code comes from these, never from the counters. */
  readonly failed = new Set<string>();
  readonly unreachable = new Set<string>();
  /** A slot is held for one task on one host, and never across an include. */
  readonly forks: LimitFunction;
  /** The effects of `add_host` and `group_by`, which are applied again after `refresh_inventory`. */
  readonly inventoryEffects: { readonly effect: Effect; readonly host: string }[] = [];
  /** Modules that `poll: 0` left running on the controller. The playbook waits for them before its recap. */
  readonly background: Promise<void>[] = [];
  /** By host name, the connection that its last task without `delegate_to` used. */
  readonly ownConnections = new Map<string, ConnectionSettings>();
  /** Hosts that have been connected to ahead of need. */
  readonly connectedAhead = new Set<string>();
  startAtTask: string | undefined;
  isStepping: boolean;
  #hasError = false;
  readonly #quit = new AbortController();
  /** Aborts on an interrupt, and when the operator quits in the debugger. */
  readonly stopSignal: AbortSignal;
  #taskCount = 0;
  #playCount = 0;
  readonly #definitionIds = new Map<Leaf, number>();

  constructor(
    readonly project: Project,
    readonly options: RunOptions,
    readonly progress: Progress,
  ) {
    const { cwd, env, prompts, onEvent } = project.options;
    this.emit = onEvent;
    this.stopSignal = AbortSignal.any([options.stopSignal, this.#quit.signal]);
    setMaxListeners(0, this.stopSignal);
    ({ replay: this.replay, recorder: this.recorder } = options.checkpoints ?? NO_CHECKPOINTS);
    this.planner = options.planner;
    this.forks = pLimit(project.settings.forks);
    this.startAtTask = options.startAtTask;
    this.isStepping = options.step ?? false;
    this.connections = createConnections({
      cwd,
      env,
      confirmHostKey: prompts.confirmHostKey,
      askSecret: (question) => prompts.ask(question, { kind: 'passphrase', echo: false }),
      warn: project.warn,
      keepsLeftovers: options.planner !== undefined,
      trace: project.settings.verbosity < 3 ? undefined : (host, text) => onEvent({ type: 'trace', host, text }),
    });
  }

  get signal(): AbortSignal {
    return this.project.options.signal;
  }

  stop(): void {
    this.#quit.abort(new TsibleError('interrupted', 'User interrupted execution.'));
  }

  /** After an interruption, or an error that ends the whole run, no further task starts. */
  get isHalted(): boolean {
    return this.#hasError || this.stopSignal.aborted;
  }

  hasLeftRun(host: string): boolean {
    return this.failed.has(host) || this.unreachable.has(host);
  }

  /** Counts a play as started, and returns how it is split over slices. */
  nextPlay(): SplitPlay | undefined {
    return this.options.splitPlays?.[this.#playCount++];
  }

  nextTaskId(): number {
    return ++this.#taskCount;
  }

  definitionId(leaf: Leaf): number {
    const id = this.#definitionIds.get(leaf) ?? this.#definitionIds.size + 1;
    this.#definitionIds.set(leaf, id);
    return id;
  }

  /** Like `Promise.all`, but after an error it waits for the running work, so that none is left half done. */
  async forEach<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
    const running = items.map((item) =>
      work(item).catch((error: unknown) => {
        this.#hasError = true;
        throw error;
      }),
    );
    await Promise.allSettled(running);
    return Promise.all(running);
  }
}
