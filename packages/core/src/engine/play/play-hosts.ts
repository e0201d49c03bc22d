import type { PlayProgress } from '../../vars/index.js';

/** The hosts of a running play, as its magic variables show them. Each list is built once for each change. */
export class PlayHosts implements PlayProgress {
  #all: string[];
  #batch: readonly string[] = [];
  readonly #gone: Set<string>;
  #live: { hosts?: string[]; batch?: string[]; current?: string[]; failed?: string[] } = {};

  constructor(
    readonly name: string,
    hosts: readonly string[],
    private readonly run: { isOut(host: string): boolean; readonly failed: ReadonlySet<string> },
  ) {
    this.#all = [...hosts];
    this.#gone = new Set(hosts.filter((host) => run.isOut(host)));
  }

  allHosts(): string[] {
    return this.#all;
  }

  liveHosts(): string[] {
    this.#live.hosts ??= this.#all.filter((host) => !this.#gone.has(host));
    return this.#live.hosts;
  }

  liveBatch(): string[] {
    this.#live.batch ??= this.#batch.filter((host) => !this.#gone.has(host));
    return this.#live.batch;
  }

  currentHosts(): string[] {
    this.#live.current ??= this.#batch.filter((host) => !this.run.isOut(host));
    return this.#live.current;
  }

  failedHosts(): string[] {
    this.#live.failed ??= this.#batch.filter((host) => this.run.failed.has(host));
    return this.#live.failed;
  }

  startBatch(hosts: readonly string[]): void {
    // A host that `meta` ended is out only for its own batch.
    for (const host of this.#batch) if (!this.run.isOut(host)) this.#gone.delete(host);
    this.#batch = hosts;
    this.#live = {};
  }

  remove(host: string): void {
    this.#gone.add(host);
    this.#live = {};
  }

  restore(host: string): void {
    this.#gone.delete(host);
    this.#live = {};
  }

  /** For a change in which hosts have failed that takes none out of the play and brings none back. */
  refresh(): void {
    this.#live = {};
  }

  /** Ansible lists a host from `add_host` among the play's, though it runs nothing there (`variables/add-host-and-group-by`). */
  add(host: string, isNew: boolean): void {
    if (!isNew && this.#all.includes(host)) return;
    this.#all = [...this.#all, host];
    if (this.run.isOut(host)) this.#gone.add(host);
    this.#live = {};
  }
}
