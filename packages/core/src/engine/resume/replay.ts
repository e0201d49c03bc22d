import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Leaf, Play } from '../../playbook/index.js';
import type { BatchHosts, CheckpointReader, StepHosts } from '../play/checkpoints.js';
import type { TaskOutcome } from '../task/outcome.js';
import type { EndedEntry, ItemEntry, StepName } from './entries.js';
import type { History } from './history.js';
import { restoreOutcome } from './outcomes.js';
import type { StepNames } from './steps.js';

/**
 * Resumes a run by running it again from the start, with recorded outcomes in place of finished tasks. The engine's own
 * rules then rebuild the facts, blocks, roles and handlers, so this code need not know them.
 */
export class Replay implements CheckpointReader {
  /** For each host, the entries still to replay, in reverse order. */
  readonly #pending = new Map<string, History['finished'][number][]>();
  readonly #items = new Map<string, ItemEntry[]>();
  /** For each host, notifications that wait for a play which has their handler. */
  readonly #pendingHandlers = new Map<string, Set<string>>();
  /** For the host that is running a `run_once` handler, the hosts on whose behalf it runs. */
  readonly #answering = new Map<string, string[]>();

  constructor(
    histories: ReadonlyMap<string, History>,
    protected readonly names: StepNames,
  ) {
    for (const [host, { finished, items }] of histories) {
      this.#pending.set(host, finished.filter(({ kind }) => kind !== 'cleared').reverse());
      this.#items.set(host, [...items]);
    }
  }

  /**
   * A shared step goes to the host that ran or began it before. A `run_once` handler runs again for hosts that had
   * failed when it ran, because their notifications are still pending.
   */
  async hostsOfStep(
    batch: BatchHosts,
    leaf: Leaf,
    hosts: readonly InventoryHost[],
    isSingle: boolean,
  ): Promise<StepHosts> {
    const step = this.names.of(leaf, batch.runtime.play);
    const isSharedHandler = isSingle && leaf.context.isHandler;
    const recorded = new Map<InventoryHost, TaskOutcome>();
    const answered = new Set<string>();
    await this.#notifyPending(batch, hosts);
    for (const host of hosts) {
      const next = this.nextOf(host.name);
      if (next?.step.id !== step.id || (isSingle && answered.has(host.name))) continue;
      this.#pending.get(host.name)?.pop();
      recorded.set(host, restoreOutcome(next.outcome, next.step, batch.runtime.project.loader));
      if (isSingle) for (const name of next.answered ?? hosts.map((each) => each.name)) answered.add(name);
    }
    const waiting = hosts.filter((host) => !recorded.has(host) && !answered.has(host.name));
    for (const host of waiting) {
      const next = this.nextOf(host.name);
      if (next !== undefined) throw taskChangedError(host.name, next.step, step, leaf);
    }
    if (!isSingle) return { hosts, recorded };
    const runner = waiting.find(({ name }) => this.#items.get(name)?.[0]?.step.id === step.id) ?? waiting[0];
    if (runner === undefined) return { hosts: [...recorded.keys()], recorded };
    if (isSharedHandler)
      this.#answering.set(
        runner.name,
        waiting.map(({ name }) => name),
      );
    return { hosts: [...recorded.keys(), runner], recorded };
  }

  /** If the step that this host has just ended is a `run_once` handler, the hosts for which it ran. */
  takeAnswered(host: string): string[] | undefined {
    const answered = this.#answering.get(host);
    this.#answering.delete(host);
    return answered;
  }

  /** Notifies pending handlers. A host that resumes in an earlier play keeps them until a play has the handler. */
  async #notifyPending({ hostStates, handlers }: BatchHosts, hosts: readonly InventoryHost[]): Promise<void> {
    for (const host of hosts) {
      const pending = this.#pending.get(host.name) ?? [];
      for (let last = pending.at(-1); last?.kind === 'owed'; last = pending.at(-1)) {
        this.#pendingHandlers.set(
          host.name,
          new Set([...(this.#pendingHandlers.get(host.name) ?? []), ...last.notify]),
        );
        pending.pop();
      }
      const pendingHandlers = this.#pendingHandlers.get(host.name);
      for (const name of pendingHandlers ?? []) {
        if ((await handlers.index()).has(name) && pendingHandlers?.delete(name)) hostStates.notify(host, name);
      }
    }
  }

  wasNextStep(play: Play, leaf: Leaf, host: InventoryHost): boolean | undefined {
    const next = this.nextOf(host.name);
    return next && next.step.id === this.names.of(leaf, play).id;
  }

  isReplaying(host: InventoryHost): boolean {
    return this.nextOf(host.name) !== undefined;
  }

  get seed(): string {
    return this.names.salt;
  }

  get isOver(): boolean {
    return false;
  }

  protected get isExhausted(): boolean {
    return [...this.#pending.keys()].every((host) => this.nextOf(host) === undefined);
  }

  /** Returns the recorded entry of a finished item, unless its task has been edited. */
  takeItem(host: string, step: StepName, names: readonly string[]): ItemEntry | undefined {
    const items = this.#items.get(host) ?? [];
    const at = items.findIndex((done) => done.step.id === step.id && names.includes(done.item));
    return at === -1 ? undefined : items.splice(at, 1)[0];
  }

  forgetItems(host: string): void {
    this.#items.delete(host);
  }

  protected itemsOf(host: string): readonly ItemEntry[] {
    return this.#items.get(host) ?? [];
  }

  protected nextOf(host: string): EndedEntry | undefined {
    return this.#pending.get(host)?.findLast((entry) => entry.kind === 'ended');
  }
}

export function taskChangedError(host: string, was: StepName, now?: StepName, leaf?: Leaf): TsibleError {
  const titleOf = (step: StepName): string => step.label.replace(/ \(.*\)$/s, '');
  const what =
    now === undefined
      ? 'is no longer reached'
      : titleOf(now) === titleOf(was)
        ? 'has been edited'
        : `no longer comes next: ${now.label} does`;
  return new TsibleError(
    'journal-changed',
    `Cannot resume: the task ${was.label}, which ${host} has finished, ${what}.`,
    {
      position: leaf?.position,
      hint: 'Undo that change, or run from the beginning. Tasks that a host has not finished may be edited freely.',
    },
  );
}
