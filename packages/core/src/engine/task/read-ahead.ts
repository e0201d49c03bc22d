import { isDeepStrictEqual } from 'node:util';
import { TsibleError } from '../../errors/index.js';
import type { Reader } from '../../host/index.js';
import { convert } from '../../module/index.js';
import type { Loop, Task } from '../../playbook/index.js';
import { moduleOf } from '../project/written-task.js';
import { type Call, prepareCall } from './call.js';
import type { Evaluator } from './evaluator.js';
import { invoke } from './invoke.js';
import type { Item, Job } from './job.js';
import type { LoopControl } from './loop.js';
import { statusOf, type TaskOutcome } from './outcome.js';

/** How many items are read at once. The window doubles while no item needs a change, which limits wasted reads. */
const FIRST_WINDOW = 8;
const LARGEST_WINDOW = 64;

/** Builds the item at an index, with its loop variables on top of this evaluator. */
type ItemAt = (index: number, evaluator: Evaluator) => Promise<Item>;

/**
 * Saves round trips by running several loop items at once against a read-only host. An early run is cancelled by
 * anything that a playbook could observe: a change, a lookup, a warning, or a read of the previous item's result. That
 * item then runs normally, and the results read for later items are discarded.
 */
export class ReadAhead {
  readonly #outcomes = new Map<number, TaskOutcome | undefined>();
  #window = FIRST_WINDOW;
  /** How many items must report no change before reading ahead resumes. */
  #unchangedNeeded: number;
  #misses = 0;

  /** Returns undefined unless the items simply run one after another, with no pause, retry, break or delegation. */
  static for(job: Job, loop: Loop, control: LoopControl, items: Items): ReadAhead | undefined {
    const { leaf, runtime } = job;
    if (leaf.kind !== 'task' || typeof leaf.action !== 'string' || items.count < 2) return undefined;
    const isPlain =
      control.pauseSeconds <= 0 && loop.breakWhen.length === 0 && leaf.context.keywords.delegate_to === undefined;
    const isFit = isPlain && leaf.until.length === 0 && moduleOf(runtime.project, leaf)?.readsAhead;
    return isFit ? new ReadAhead(job, leaf, items) : undefined;
  }

  private constructor(
    private readonly job: Job,
    private readonly task: Task,
    private readonly items: Items,
  ) {
    // If the host has already changed in this run, the first item runs normally, to show whether the loop makes
    // changes.
    this.#unchangedNeeded = job.runtime.hasChanged(job.host) ? 1 : 0;
  }

  readonly discard = (): void => this.#outcomes.clear();

  /** Returns the outcome of the current item if it could be read ahead. Otherwise the caller runs the item. */
  async take(index: number): Promise<TaskOutcome | undefined> {
    if (!this.#outcomes.has(index)) {
      this.discard();
      if (this.#unchangedNeeded > 0 || index === this.items.count - 1) return undefined;
      await this.#tryFrom(index);
    }
    const outcome = this.#outcomes.get(index);
    if (outcome !== undefined) return outcome;
    this.discard();
    this.#window = FIRST_WINDOW;
    this.#unchangedNeeded = 1 + 2 ** this.#misses++;
    return undefined;
  }

  /** Records how an item ended. */
  note(outcome: TaskOutcome): void {
    const status = statusOf(outcome);
    if (status === 'ok') this.#unchangedNeeded--;
  }

  async #tryFrom(first: number): Promise<void> {
    const end = Math.min(first + this.#window, this.items.count);
    this.#window = Math.min(2 * this.#window, LARGEST_WINDOW);
    const readers: Reader[] = [];
    let lead: Call | undefined;
    for (let index = first; index < end; index++) {
      const earlyRun = new EarlyRun();
      const call = await this.#prepare(index, earlyRun).catch((error: unknown) => {
        if (error instanceof TsibleError) return undefined;
        throw error;
      });
      if (call === 'skipped' && !earlyRun.isCancelled) continue;
      if (typeof call !== 'object' || earlyRun.isCancelled || (lead !== undefined && !canReadTogether(lead, call)))
        break;
      lead ??= call;
      readers.push(this.#reader(index, call, earlyRun, index === first));
    }
    await lead?.readJointly(readers);
  }

  async #prepare(index: number, earlyRun: EarlyRun): Promise<Call | 'skipped' | undefined> {
    const { task } = this;
    const { register } = task;
    const lastResult = {
      get: (name: string) => (name === register ? earlyRun.cancel() : undefined),
      keys: () => (register === undefined ? [] : earlyRun.cancel()),
    };
    const item = await this.items.at(index, this.items.evaluator.over(lastResult).watched(earlyRun.cancel));
    const { evaluator } = item;
    if (!(await evaluator.allHold(task.context.when))) return 'skipped';
    const timeout = (await evaluator.keyword('timeout', convert.int)) ?? this.job.runtime.project.settings.taskTimeout;
    const isOnce =
      !(await evaluator.keyword('retries', convert.int)) && !(await evaluator.keyword('async', convert.int));
    return timeout <= 0 && isOnce ? prepareCall(item, task) : undefined;
  }

  /** A failure is kept only for the current item, because a refused login must not be tried twice. */
  #reader(index: number, call: Call, earlyRun: EarlyRun, isCurrent: boolean): Reader {
    return {
      refuse: earlyRun.cancel,
      read: async (host) => {
        const outcome = await invoke(call, this.job.runtime.signal, host).catch((error: unknown) => {
          if (earlyRun.isCancelled) return undefined;
          throw error;
        });
        const isFailure = outcome !== undefined && ['failed', 'unreachable'].includes(statusOf(outcome));
        this.#outcomes.set(index, earlyRun.isCancelled || (isFailure && !isCurrent) ? undefined : outcome);
      },
    };
  }
}

interface Items {
  readonly count: number;
  readonly evaluator: Evaluator;
  readonly at: ItemAt;
}

class EarlyRun {
  /** A flag is needed as well as the error, because a module or a template may catch the error. */
  isCancelled = false;

  readonly cancel = (): never => {
    this.isCancelled = true;
    throw new TsibleError('not-yet-due', 'The item must wait for its turn.');
  };
}

function canReadTogether(one: Call, other: Call): boolean {
  return isDeepStrictEqual([one.target, one.environment], [other.target, other.environment]);
}
