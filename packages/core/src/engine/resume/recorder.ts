import { TsibleError } from '../../errors/index.js';
import type { Recording } from '../../journal/index.js';
import type { Task } from '../../playbook/index.js';
import { asWritten, repr, type Secrets, withoutBuiltin, writtenText } from '../../values/index.js';
import { notificationsOf, reveal } from '../task/attempt.js';
import type { Item, Job } from '../task/job.js';
import { type Outcome, statusOf } from '../task/outcome.js';
import type { Ended, Entry, Mark } from './entries.js';
import { isWithheld, restoreOutcome, storeOutcome } from './outcomes.js';
import type { Replay } from './replay.js';
import type { StepNames } from './steps.js';
import { Unwritten } from './unwritten.js';

/** After these, nobody knows what the host has done. */
const UNKNOWN = ['connection-lost', 'shell-ended'];

const BY_PLACE =
  'The journal had no key, so it knows the finished items of this loop only by their places. If its list has changed, others are passed over.';

/** Writes a run's progress as it is made. Without a `recording`, as under `--check`, it only spares what is done. */
export class Recorder {
  readonly #itemCounts = new WeakMap<Job, number>();
  readonly #secrets: Unwritten | undefined;

  constructor(
    private readonly recording: Recording<Entry> | undefined,
    private readonly replay: Replay,
    private readonly names: StepNames,
    secrets: Secrets,
  ) {
    this.#secrets = recording?.isEncrypted ? undefined : new Unwritten(secrets);
  }

  /** One item of a task, or the whole of one without a loop. Its start is on the disk before anything reaches the host. */
  async perform(item: Item, task: Task, work: () => Promise<Outcome>): Promise<Outcome> {
    const { batch, host } = item.job;
    const { place, digest, isSecret } = this.#namesOf(item);
    const named = { host: host.name, step: this.names.of(task, batch.play), item: isSecret ? place : digest };
    const done = this.replay.takeItem(named.host, named.step, [digest, place]);
    if (done !== undefined) {
      if (done.item === place && task.loop !== undefined) batch.run.project.warn(BY_PLACE, task.position);
      const outcome = restoreOutcome(done.outcome, done.step, batch.run.project.loader);
      reveal(item, task, outcome);
      return outcome;
    }
    if (this.recording === undefined) return work();
    // A notification may depend on the result, which there is not yet.
    const notify = await notificationsOf(item).catch((error: unknown) =>
      error instanceof TsibleError ? [] : Promise.reject(error),
    );
    const tried = (isChanged: boolean): void =>
      this.#append({ kind: 'tried', host: named.host, item: named.item, notify: isChanged ? notify : [] });
    if (touchesHost(item.job)) {
      this.#append({ kind: 'begun', ...named, notify });
      await this.recording.sync();
    }
    const outcome = await work().catch((error: unknown) => {
      const isUnknown = batch.run.signal.aborted || (error instanceof TsibleError && UNKNOWN.includes(error.code));
      if (!isUnknown) tried(item.job.attempts > 0);
      throw error;
    });
    const isSuccess = !['failed', 'unreachable'].includes(statusOf(outcome));
    if (item.noLog) this.#secrets?.add(outcome, { isReadable: task.register !== undefined || !isSuccess });
    if (isSuccess && task.loop === undefined) return outcome;
    const stored = isSuccess
      ? storeOutcome(
          { ...outcome, noLog: item.noLog },
          { secrets: this.#secrets, result: task.register !== undefined, registered: false },
        )
      : undefined;
    // What only the controller does is repeated, if its result could not be kept.
    if (stored !== undefined && (touchesHost(item.job) || !isWithheld(stored.result)))
      this.#append({ kind: 'item', ...named, outcome: stored });
    else if (!UNKNOWN.includes(outcome.fault?.code ?? '')) tried(outcome.result.get('changed') === true);
    return outcome;
  }

  finish(job: Job, outcome: Outcome): void {
    const { batch, leaf, host } = job;
    if (job.isReplayed) return;
    this.replay.forgetItems(host.name);
    const failure = failureOf(job, outcome);
    const keeping = { secrets: this.#secrets, result: failure === 'rescued', registered: leaf.register !== undefined };
    this.#append({
      kind: 'ended',
      host: host.name,
      step: this.names.of(leaf, batch.play),
      outcome: storeOutcome(outcome, keeping),
      failure,
      answered: this.replay.takeAnswered(host.name),
    });
  }

  mark(kind: Mark['kind'], host: string): void {
    this.#append({ kind, host });
  }

  #append(entry: Entry): void {
    this.recording?.append(
      'step' in entry
        ? { ...entry, step: { ...entry.step, label: this.#secrets?.mask(entry.step.label) ?? entry.step.label } }
        : entry,
    );
  }

  /** A secret could be guessed from its digest, so in a journal with no key such an item is known by its place. */
  #namesOf({ job, loopVars, noLog }: Item): { place: string; digest: string; isSecret: boolean } {
    const place = this.#itemCounts.get(job) ?? 0;
    this.#itemCounts.set(job, place + 1);
    const text = repr(asWritten(loopVars.get(loopVars.get('ansible_loop_var') ?? null) ?? null));
    const isSecret = this.#secrets !== undefined && (noLog || this.#secrets.mask(text) !== text);
    return { place: String(place), digest: this.names.digest(text), isSecret };
  }
}

/** Gathering facts changes nothing, and nor does what only the controller does. */
function touchesHost({ info, batch }: Job): boolean {
  return !/\.(?:gather_facts|setup)$/.test(info.action) && !batch.run.project.modules.find(info.action)?.controllerOnly;
}

function failureOf({ batch: { ledger, run }, host, leaf }: Job, outcome: Outcome): Ended['failure'] {
  const status = statusOf(outcome);
  if (['interrupted', 'killed'].includes(outcome.fault?.code ?? '')) return 'fatal';
  if (outcome.isIgnored || (status !== 'failed' && status !== 'unreachable')) return undefined;
  if (status === 'failed' && ledger.wouldRescue(host) && !run.isHalted) return 'rescued';
  return withoutBuiltin(writtenText(leaf.action)) === 'fail' && !leaf.written.has('when') ? 'rethrown' : 'fatal';
}
