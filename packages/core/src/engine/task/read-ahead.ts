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
import { type Outcome, statusOf } from './outcome.js';

/** How many items are tried at once. It doubles while all goes well, so that little is read in vain. */
const FIRST_WINDOW = 8;
const LARGEST_WINDOW = 64;

/** The item at an index, with its variables on top of this evaluator. */
type ItemAt = (index: number, evaluator: Evaluator) => Promise<Item>;

/**
 * Saves a loop's round trips by trying several items at once, on a host that only reads. A trial is called off by
 * whatever a playbook could notice: a change, a lookup, a warning, or a look at the result of the item before. That
 * item then runs in its turn, and all that was read beyond it is forgotten.
 */
export class ReadAhead {
  readonly #outcomes = new Map<number, Outcome | undefined>();
  #window = FIRST_WINDOW;
  /** How many items must change nothing before the next trial. */
  #calmNeeded: number;
  #misses = 0;

  /** Nothing, for a loop whose items are not all simply run, one straight after another. */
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
    // On a host that has begun to change, the first item shows whether this loop will.
    this.#calmNeeded = job.runtime.hasChanged(job.host) ? 1 : 0;
  }

  readonly forget = (): void => this.#outcomes.clear();

  /** What the module gives for the item whose turn it is. If that is nothing, the caller runs it. */
  async take(index: number): Promise<Outcome | undefined> {
    if (!this.#outcomes.has(index)) {
      this.forget();
      if (this.#calmNeeded > 0 || index === this.items.count - 1) return undefined;
      await this.#tryFrom(index);
    }
    const outcome = this.#outcomes.get(index);
    if (outcome !== undefined) return outcome;
    this.forget();
    this.#window = FIRST_WINDOW;
    this.#calmNeeded = 1 + 2 ** this.#misses++;
    return undefined;
  }

  /** Is told how each item ended. */
  note(outcome: Outcome): void {
    const status = statusOf(outcome);
    if (status === 'ok') this.#calmNeeded--;
  }

  async #tryFrom(first: number): Promise<void> {
    const end = Math.min(first + this.#window, this.items.count);
    this.#window = Math.min(2 * this.#window, LARGEST_WINDOW);
    const readers: Reader[] = [];
    let lead: Call | undefined;
    for (let index = first; index < end; index++) {
      const trial = new Trial();
      const call = await this.#prepare(index, trial).catch((error: unknown) => {
        if (error instanceof TsibleError) return undefined;
        throw error;
      });
      if (call === 'skipped' && !trial.isOff) continue;
      if (typeof call !== 'object' || trial.isOff || (lead !== undefined && !goTogether(lead, call))) break;
      lead ??= call;
      readers.push(this.#reader(index, call, trial, index === first));
    }
    await lead?.readJointly(readers);
  }

  async #prepare(index: number, trial: Trial): Promise<Call | 'skipped' | undefined> {
    const { task } = this;
    const { register } = task;
    const lastResult = {
      get: (name: string) => (name === register ? trial.callOff() : undefined),
      keys: () => (register === undefined ? [] : trial.callOff()),
    };
    const item = await this.items.at(index, this.items.evaluator.over(lastResult).watched(trial.callOff));
    const { evaluator } = item;
    if (!(await evaluator.allHold(task.context.when))) return 'skipped';
    const timeout = (await evaluator.keyword('timeout', convert.int)) ?? this.job.runtime.project.settings.taskTimeout;
    const isOnce =
      !(await evaluator.keyword('retries', convert.int)) && !(await evaluator.keyword('async', convert.int));
    return timeout <= 0 && isOnce ? prepareCall(item, task) : undefined;
  }

  /** The item that is due keeps a failure, since a refused login must not be tried again. */
  #reader(index: number, call: Call, trial: Trial, isDue: boolean): Reader {
    return {
      refuse: trial.callOff,
      read: async (host) => {
        const outcome = await invoke(call, this.job.runtime.signal, host).catch((error: unknown) => {
          if (trial.isOff) return undefined;
          throw error;
        });
        const isFailure = outcome !== undefined && ['failed', 'unreachable'].includes(statusOf(outcome));
        this.#outcomes.set(index, trial.isOff || (isFailure && !isDue) ? undefined : outcome);
      },
    };
  }
}

interface Items {
  readonly count: number;
  readonly evaluator: Evaluator;
  readonly at: ItemAt;
}

class Trial {
  /** It is noted, since a module or a template may catch the error. */
  isOff = false;

  readonly callOff = (): never => {
    this.isOff = true;
    throw new TsibleError('not-yet-due', 'The item must wait for its turn.');
  };
}

function goTogether(one: Call, other: Call): boolean {
  return isDeepStrictEqual([one.target, one.environment], [other.target, other.environment]);
}
