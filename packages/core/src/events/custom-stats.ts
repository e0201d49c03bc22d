import { Dict, Float, magnitude, mergeValues, type Value } from '../values/index.js';

/**
 * How the slices' values of a run-wide statistic combine. They are added if every host added its own part. They should
 * be the `same` if each was set outright, or by a `run_once` task. Otherwise they are `mixed`, and cannot be combined.
 */
export type StatCombination = 'sum' | 'same' | 'mixed';

/** Aggregates a `set_stats` value. Values of different types cannot be added, so the earlier one is kept. */
export function addStat(total: Value | undefined, value: Value): Value {
  if (total === undefined) return value;
  if (typeof total === 'string' && typeof value === 'string') return total + value;
  if (Array.isArray(total) && Array.isArray(value)) return [...total, ...value];
  if (total instanceof Dict && value instanceof Dict) return mergeValues(total, value) as Dict;
  const sum = Number(magnitude(total)) + Number(magnitude(value));
  if (Number.isNaN(sum) || total instanceof Float !== value instanceof Float) return total;
  return total instanceof Float ? new Float(sum) : sum;
}
