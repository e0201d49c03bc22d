import { randomUUID } from 'node:crypto';
import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Recording } from '../../journal/index.js';
import type { Leaf, Play, Task } from '../../playbook/index.js';
import type { RenderContext } from '../../template/index.js';
import { asWritten, Dict, repr, toText } from '../../values/index.js';
import type { CheckpointWriter } from '../play/checkpoints.js';
import { exposeResult, notificationsOf } from '../task/attempt.js';
import type { Item, Job } from '../task/job.js';
import { statusOf, type TaskOutcome } from '../task/outcome.js';
import type { EndedEntry, HostEntry, JournalEntry } from './entries.js';
import { InputLog } from './input-log.js';
import { InputDigests } from './inputs.js';
import { restoreOutcome, storeOutcome } from './outcomes.js';
import { Positions } from './positions.js';
import type { Replay } from './replay.js';
import type { StepNames } from './steps.js';

/** After these errors, the state of the host is unknown. */
const UNKNOWN = ['connection-lost', 'shell-ended'];

const BY_PLACE =
  'The journal had no key, so it knows the finished items of this loop only by their places. If its list has changed, others are passed over.';

/** Writes a run's progress as it is made. Under `--check` it writes nothing, and only skips items that the earlier run finished. */
export class Recorder implements CheckpointWriter {
  readonly #itemCounts = new WeakMap<Job, number>();
  readonly #inputs = new WeakMap<Job, InputLog>();
  readonly #positions = new Positions();
  readonly #digests: InputDigests;

  constructor(
    private readonly recording: Recording<JournalEntry> | undefined,
    private readonly replay: Replay,
    private readonly names: StepNames,
  ) {
    this.#digests = new InputDigests(names);
  }

  watch(job: Job, context: RenderContext): RenderContext {
    if (this.recording === undefined) return context;
    const log = new InputLog(this.#digests, job, context);
    this.#inputs.set(job, log);
    return log.context;
  }

  /** The item's start is synced to disk before anything is sent to the host. */
  async perform(item: Item, task: Task, work: () => Promise<TaskOutcome>): Promise<TaskOutcome> {
    const { job } = item;
    const { runtime, host } = job;
    const { name, byValue } = this.#namesOf(item);
    const named = { host: host.name, step: this.names.of(task, runtime.play), item: name };
    const inputs = this.#inputs.get(job);
    const place = this.#itemCounts.get(job) ?? 0;
    this.#itemCounts.set(job, place + 1);
    // Format 1 identified an item by its value alone, and a secret item by its index.
    const done = this.replay.takeItem(named.host, named.step, [name, byValue, String(place)]);
    if (done !== undefined) {
      if (done.item === String(place) && task.loop !== undefined) runtime.project.warn(BY_PLACE, task.position);
      const outcome = restoreOutcome(done.outcome, done.step, runtime.project.loader);
      inputs?.add(done.inputs);
      exposeResult(item, task, outcome);
      return outcome;
    }
    // An item that changes no host is simply run again on resume.
    if (this.recording === undefined || changesNoHost(job)) return work();
    inputs?.startItem();
    // `notify` may depend on the result, which does not exist yet.
    const notify = await notificationsOf(item).catch((error: unknown) =>
      error instanceof TsibleError ? [] : Promise.reject(error),
    );
    const tried = (isChanged: boolean): void =>
      this.#append({ kind: 'tried', host: named.host, item: named.item, notify: isChanged ? notify : [] });
    this.#append({ kind: 'begun', ...named, notify });
    await this.recording.sync();
    const outcome = await work().catch((error: unknown) => {
      const isUnknown = runtime.signal.aborted || (error instanceof TsibleError && UNKNOWN.includes(error.code));
      if (!isUnknown) tried(job.attempts > 0);
      throw error;
    });
    if (['failed', 'unreachable'].includes(statusOf(outcome))) {
      if (!UNKNOWN.includes(outcome.fault?.code ?? '')) tried(outcome.result.get('changed') === true);
    } else if (task.loop !== undefined) {
      const stored = storeOutcome(outcome, { result: task.register !== undefined, registered: false });
      this.#append({ kind: 'item', ...named, outcome: stored, inputs: inputs?.takeItem() });
    }
    return outcome;
  }

  finish(job: Job, outcome: TaskOutcome): void {
    const { runtime, leaf, host } = job;
    const failure = job.isReplayed ? failureOfReplayed(outcome) : failureOf(job, outcome);
    const surroundings = this.#positions.advance(host.name, failure === 'rescued');
    if (job.isReplayed) return;
    this.replay.forgetItems(host.name);
    const sets = variablesSetBy(job, outcome);
    this.#append({
      kind: 'ended',
      host: host.name,
      step: this.names.of(leaf, runtime.play),
      outcome: storeOutcome(outcome, { result: failure === 'rescued', registered: leaf.register !== undefined }),
      failure,
      answered: this.replay.takeAnswered(host.name),
      inputs: this.#inputs.get(job)?.all() ?? {},
      sets: sets.length > 0 ? sets : undefined,
      isControllerOnly: leaf.kind !== 'task' || job.module?.controllerOnly || undefined,
      isHandler: leaf.context.isHandler || undefined,
      isShared: job.isShared || undefined,
      ...surroundings,
    });
  }

  startBackground(play: Play, leaf: Leaf, host: InventoryHost): () => void {
    const [step, position] = [this.names.of(leaf, play), this.#positions.of(host.name)];
    const job = { kind: 'background', host: host.name, step, position, id: randomUUID() } as const;
    this.#append({ ...job, state: 'started' });
    return () => this.#append({ ...job, state: 'ended' });
  }

  within(section: 'block' | 'rescue', hosts: readonly InventoryHost[], work: () => Promise<void>): Promise<void> {
    return this.#positions.within(section, hosts, work);
  }

  mark(kind: HostEntry['kind'], host: string): void {
    this.#append({ kind, host });
  }

  #append(entry: JournalEntry): void {
    this.recording?.append(entry);
  }

  /** An item is identified by its value, so that its list may be edited. The index is added if the task can see it. */
  #namesOf({ loopVars }: Item): { name: string; byValue: string } {
    const namedBy = (nameVariable: string) => loopVars.get(loopVars.get(nameVariable) ?? null);
    const extended = loopVars.get('ansible_loop');
    const index = namedBy('ansible_index_var') ?? (extended instanceof Dict ? extended.get('index0') : undefined);
    const text = repr(asWritten(namedBy('ansible_loop_var') ?? null));
    const byValue = this.names.digest(text);
    return { name: index === undefined ? byValue : `${byValue} ${toText(index)}`, byValue };
  }
}

function changesNoHost({ module }: Job): boolean {
  return module?.gathersFacts === true || module?.controllerOnly === true;
}

function variablesSetBy({ leaf }: Job, { effects }: TaskOutcome): string[] {
  const facts = effects.flatMap(({ effect }) => (effect.kind === 'set-facts' ? effect.facts.keys().map(toText) : []));
  return [...new Set([...(leaf.register === undefined ? [] : [leaf.register]), ...facts])];
}

function failureOf({ runtime, host }: Job, outcome: TaskOutcome): EndedEntry['failure'] {
  const status = statusOf(outcome);
  if (['interrupted', 'killed'].includes(outcome.fault?.code ?? '')) return 'fatal';
  if (outcome.isIgnored || (status !== 'failed' && status !== 'unreachable')) return undefined;
  return status === 'failed' && runtime.wouldRescue(host) && !runtime.isHalted ? 'rescued' : 'fatal';
}

function failureOfReplayed(outcome: TaskOutcome): EndedEntry['failure'] {
  return statusOf(outcome) === 'failed' && !outcome.isIgnored ? 'rescued' : undefined;
}
