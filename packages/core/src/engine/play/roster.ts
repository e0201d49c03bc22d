import type { PlayProgress } from '../../vars/index.js';
import type { SplitWarning } from './split.js';

/** The hosts of a running play, as its magic variables show them. Each list is built once for each change. */
export class Roster implements PlayProgress {
  #all: string[];
  #batch: readonly string[] = [];
  readonly #gone: Set<string>;
  #live: { hosts?: string[]; batch?: string[] } = {};

  constructor(
    readonly name: string,
    hosts: readonly string[],
    isOut: (host: string) => boolean,
    readonly warnOfSplit: SplitWarning | undefined,
  ) {
    this.#all = [...hosts];
    this.#gone = new Set(hosts.filter(isOut));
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

  startBatch(hosts: readonly string[]): void {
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

  /** Ansible lists a host from `add_host` among the play's, though it runs nothing there (`variables/add-host-and-group-by`). */
  add(host: string): void {
    this.#all = [...this.#all, host];
    this.#live = {};
  }
}
