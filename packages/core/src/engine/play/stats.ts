import { addStat, type HostCounts, type StatCombination } from '../../events/index.js';
import { compareText, Dict, toText } from '../../values/index.js';

type Counts = { -readonly [K in keyof HostCounts]: number };

/** The recap's counters, and the values from `set_stats`. */
export class Stats {
  readonly #hosts = new Map<string, Counts>();
  readonly custom = new Map<string, Dict>();
  /** For each run-wide statistic, how `tsible-merge` combines it with those of other slices. */
  readonly combinations = new Map<string, StatCombination>();

  count(host: string, ...counters: readonly (keyof HostCounts)[]): void {
    const counts = this.#hosts.get(host) ?? {
      ok: 0,
      changed: 0,
      unreachable: 0,
      failed: 0,
      skipped: 0,
      rescued: 0,
      ignored: 0,
    };
    for (const counter of counters) counts[counter]++;
    this.#hosts.set(host, counts);
  }

  hasChanged(host: string): boolean {
    return (this.#hosts.get(host)?.changed ?? 0) > 0;
  }

  /** A snapshot, sorted by host. */
  hosts(): Map<string, HostCounts> {
    return new Map(
      Array.from(this.#hosts, ([host, counts]) => [host, { ...counts }] as const).sort(([a], [b]) => compareText(a, b)),
    );
  }

  setForRun(data: Dict, aggregate: boolean, isShared: boolean): void {
    this.setCustom('_run', data, aggregate);
    const combination = aggregate && !isShared ? 'sum' : 'same';
    for (const name of data.keys().map(toText))
      this.combinations.set(name, (this.combinations.get(name) ?? combination) === combination ? combination : 'mixed');
  }

  setCustom(owner: string, data: Dict, aggregate: boolean): void {
    const stats = new Dict(this.custom.get(owner));
    for (const [name, value] of data) stats.set(name, aggregate ? addStat(stats.get(name), value) : value);
    this.custom.set(owner, stats);
  }
}
