import { resolve } from 'node:path';
import type { Settings } from '../../config/index.js';
import { TsibleError } from '../../errors/index.js';
import { readBytes, toSource, type Warn } from '../../files/index.js';
import { type Inventory, type InventoryHost, matchHosts, splitPattern } from '../../inventory/index.js';
import type { ProjectOptions } from './options.js';
import type { SliceHosts } from './slice-hosts.js';

interface ProjectParts {
  /** Read at each use, since `refresh_inventory` replaces it. */
  readonly inventory: Inventory;
  readonly options: ProjectOptions;
  readonly settings: Settings;
  readonly sliceHosts: SliceHosts | undefined;
  readonly warn: Warn;
}

/** Resolves host patterns, under `--limit` and `--slice`. */
export class HostSelection {
  #limit: readonly string[] | undefined;

  constructor(private readonly project: ProjectParts) {}

  /** The matching hosts that `--limit` and `--slice` allow. `isQuiet` allows a term that matches nothing. */
  hosts(patterns: readonly string[], { isQuiet = false } = {}): InventoryHost[] {
    const { sliceHosts, inventory } = this.project;
    const hosts = this.hostsOfAllSlices(patterns, isQuiet);
    return sliceHosts === undefined ? hosts : hosts.filter((host) => sliceHosts.has(host, inventory));
  }

  hostsOfAllSlices(patterns: readonly string[], isQuiet = false): InventoryHost[] {
    const hosts = matchHosts(this.project.inventory, patterns, isQuiet ? undefined : this.#mismatch);
    if (this.project.options.limit === undefined || this.project.options.limit === '') return hosts;
    this.#limit ??= splitPattern(this.project.options.limit).flatMap((term) =>
      term.startsWith('@') ? this.#limitFile(term.slice(1)) : [term],
    );
    const limit = this.#limit;
    const allowed = this.project.inventory.cached(
      'limit',
      () => new Set(limit.length === 0 ? [] : matchHosts(this.project.inventory, limit, this.#mismatch)),
    );
    return hosts.filter((host) => allowed.has(host));
  }

  /** Caches only the last pattern. All hosts of a play usually ask for the same one, but each may also have its own. */
  namesMatching(pattern: string): readonly string[] {
    const last = this.project.inventory.cached('last pattern', () => new Map<string, string[]>());
    const names = last.get(pattern) ?? matchHosts(this.project.inventory, [pattern]).map(({ name }) => name);
    last.clear();
    last.set(pattern, names);
    return names;
  }

  /** Refuses a `--limit` that excludes every host of the inventory. */
  checkLimit(): void {
    if (this.project.inventory.hosts.size === 0) {
      if (this.project.settings.localhostWarning)
        this.project.warn("The inventory has no hosts, so only localhost is available. It does not match 'all'.");
    } else if (['all', 'localhost'].every((pattern) => this.hostsOfAllSlices([pattern]).length === 0)) {
      throw new TsibleError(
        'limit-empty',
        'Specified inventory, host pattern and/or --limit leaves us with no hosts to target.',
      );
    }
  }

  readonly #mismatch = (term: string): void => {
    const message = `Could not match supplied host pattern, ignoring: ${term}`;
    if (this.project.settings.hostPatternMismatch === 'error')
      throw new TsibleError('host-pattern', `Could not match supplied host pattern: ${term}`);
    if (this.project.settings.hostPatternMismatch === 'warning') this.project.warn(message);
  };

  #limitFile(name: string): string[] {
    const path = resolve(this.project.options.cwd, name);
    return toSource(path, readBytes(path))
      .text.split('\n')
      .map((line) => line.trim())
      .filter((line) => line !== '');
  }
}
