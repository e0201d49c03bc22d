import type { PlayProgress } from '../../vars/index.js';

/** The hosts of a running play, as its magic variables show them. Each list is built once for each change. */
export class PlayHosts implements PlayProgress {
  #all: string[];
  #batch: readonly string[] = [];
  readonly #removed: Set<string>;
  #live: { hosts?: string[]; batch?: string[]; current?: string[]; failed?: string[] } = {};

  constructor(
    readonly name: string,
    hosts: readonly string[],
    private readonly run: { hasLeftRun(host: string): boolean; readonly failed: ReadonlySet<string> },
  ) {
    this.#all = [...hosts];
    this.#removed = new Set(hosts.filter((host) => run.hasLeftRun(host)));
  }

  allHosts(): string[] {
    return this.#all;
  }

  liveHosts(): string[] {
    this.#live.hosts ??= this.#all.filter((host) => !this.#removed.has(host));
    return this.#live.hosts;
  }

  liveBatch(): string[] {
    this.#live.batch ??= this.#batch.filter((host) => !this.#removed.has(host));
    return this.#live.batch;
  }

  currentHosts(): string[] {
    this.#live.current ??= this.#batch.filter((host) => !this.run.hasLeftRun(host));
    return this.#live.current;
  }

  failedHosts(): string[] {
    this.#live.failed ??= this.#batch.filter((host) => this.run.failed.has(host));
    return this.#live.failed;
  }

  startBatch(hosts: readonly string[]): void {
    // A host that `meta` ended is excluded only from its own batch.
    for (const host of this.#batch) if (!this.run.hasLeftRun(host)) this.#removed.delete(host);
    this.#batch = hosts;
    this.#live = {};
  }

  remove(host: string): void {
    this.#removed.add(host);
    this.#live = {};
  }

  restore(host: string): void {
    this.#removed.delete(host);
    this.#live = {};
  }

  /**
   * Drops the cached lists. Call it when the set of failed hosts changes without a host leaving or rejoining the play.
   */
  refresh(): void {
    this.#live = {};
  }

  /** Ansible lists a host from `add_host` among the play's, though it runs nothing there (`variables/add-host-and-group-by`). */
  add(host: string, isNew: boolean): void {
    if (!isNew && this.#all.includes(host)) return;
    this.#all = [...this.#all, host];
    if (this.run.hasLeftRun(host)) this.#removed.add(host);
    this.#live = {};
  }
}
