import type { HostCounts } from '../../events/index.js';
import { compareText, Dict, Float, magnitude, mergeValues, type Value } from '../../values/index.js';

type Counts = { -readonly [K in keyof HostCounts]: number };

/** The recap's counters, and the values from `set_stats`. */
export class Stats {
  readonly #hosts = new Map<string, Counts>();
  readonly custom = new Map<string, Dict>();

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

  setCustom(owner: string, data: Dict, aggregate: boolean): void {
    const stats = new Dict(this.custom.get(owner));
    for (const [name, value] of data) stats.set(name, aggregate ? add(stats.get(name), value) : value);
    this.custom.set(owner, stats);
  }
}

/** Values of different types cannot be added, so the earlier one is kept. */
function add(total: Value | undefined, value: Value): Value {
  if (total === undefined) return value;
  if (typeof total === 'string' && typeof value === 'string') return total + value;
  if (Array.isArray(total) && Array.isArray(value)) return [...total, ...value];
  if (total instanceof Dict && value instanceof Dict) return mergeValues(total, value) as Dict;
  const sum = Number(magnitude(total)) + Number(magnitude(value));
  if (Number.isNaN(sum) || total instanceof Float !== value instanceof Float) return total;
  return total instanceof Float ? new Float(sum) : sum;
}
