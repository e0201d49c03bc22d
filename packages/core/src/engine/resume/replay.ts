import { TsibleError } from '../../errors/index.js';
import type { InventoryHost } from '../../inventory/index.js';
import type { Leaf, Play } from '../../playbook/index.js';
import type { BatchHosts, CheckpointReader, StepHosts } from '../play/checkpoints.js';
import type { Outcome } from '../task/outcome.js';
import type { Ended, ItemDone, StepName } from './entries.js';
import type { History } from './history.js';
import { restoreOutcome } from './outcomes.js';
import type { StepNames } from './steps.js';

/**
 * A run is resumed by going through it again from its start, with recorded outcomes in place of finished tasks.
 * So the engine's own rules rebuild its facts, blocks, roles and handlers, and nothing else has to know them.
 */
export class Replay implements CheckpointReader {
  /** For each host, what is still to be replayed, the next one last. */
  readonly #pending = new Map<string, History['finished'][number][]>();
  readonly #items = new Map<string, ItemDone[]>();
  /** For each host, notifications that wait for a play which has their handler. */
  readonly #owed = new Map<string, Set<string>>();
  /** By the host that is running a `run_once` handler. */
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
   * Of a step that one host takes for all, that is whichever took it or began it before. Such a handler runs once more
   * for hosts that had failed when it ran, since it could not answer their notifications.
   */
  async hostsOfStep(
    batch: BatchHosts,
    leaf: Leaf,
    hosts: readonly InventoryHost[],
    isSingle: boolean,
  ): Promise<StepHosts> {
    const step = this.names.of(leaf, batch.runtime.play);
    const isSharedHandler = isSingle && leaf.context.isHandler;
    const recorded = new Map<InventoryHost, Outcome>();
    const answered = new Set<string>();
    await this.#notifyOwed(batch, hosts);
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
      if (next !== undefined) throw changed(host.name, next.step, step, leaf);
    }
    if (!isSingle) return { hosts, recorded };
    const taker = waiting.find(({ name }) => this.#items.get(name)?.[0]?.step.id === step.id) ?? waiting[0];
    if (taker === undefined) return { hosts: [...recorded.keys()], recorded };
    if (isSharedHandler)
      this.#answering.set(
        taker.name,
        waiting.map(({ name }) => name),
      );
    return { hosts: [...recorded.keys(), taker], recorded };
  }

  /** If the step that this host has just ended is a `run_once` handler, the hosts for which it ran. */
  takeAnswered(host: string): string[] | undefined {
    const answered = this.#answering.get(host);
    this.#answering.delete(host);
    return answered;
  }

  /** A host that has gone back to an earlier play may owe a handler that only a later one has. */
  async #notifyOwed({ hostStates, handlers }: BatchHosts, hosts: readonly InventoryHost[]): Promise<void> {
    for (const host of hosts) {
      const pending = this.#pending.get(host.name) ?? [];
      for (let last = pending.at(-1); last?.kind === 'owed'; last = pending.at(-1)) {
        this.#owed.set(host.name, new Set([...(this.#owed.get(host.name) ?? []), ...last.notify]));
        pending.pop();
      }
      const owed = this.#owed.get(host.name);
      for (const name of owed ?? []) {
        if ((await handlers.index()).has(name) && owed?.delete(name)) hostStates.notify(host, name);
      }
    }
  }

  tookNext(play: Play, leaf: Leaf, host: InventoryHost): boolean | undefined {
    const next = this.nextOf(host.name);
    return next && next.step.id === this.names.of(leaf, play).id;
  }

  isAhead(host: InventoryHost): boolean {
    return this.nextOf(host.name) !== undefined;
  }

  get seed(): string {
    return this.names.salt;
  }

  get isOver(): boolean {
    return false;
  }

  protected get isUsedUp(): boolean {
    return [...this.#pending.keys()].every((host) => this.nextOf(host) === undefined);
  }

  /** An item that is done need not run again, unless its task was edited. */
  takeItem(host: string, step: StepName, names: readonly string[]): ItemDone | undefined {
    const items = this.#items.get(host) ?? [];
    const at = items.findIndex((done) => done.step.id === step.id && names.includes(done.item));
    return at === -1 ? undefined : items.splice(at, 1)[0];
  }

  forgetItems(host: string): void {
    this.#items.delete(host);
  }

  protected itemsOf(host: string): readonly ItemDone[] {
    return this.#items.get(host) ?? [];
  }

  protected nextOf(host: string): Ended | undefined {
    return this.#pending.get(host)?.findLast((entry) => entry.kind === 'ended');
  }
}

export function changed(host: string, was: StepName, now?: StepName, leaf?: Leaf): TsibleError {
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
