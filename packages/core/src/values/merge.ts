import type { Raw } from './raw.js';
import { Dict } from './value.js';

/**
 * Merges sets of variables, with later ones winning. With `deep`, as under `hash_behaviour = merge`, nested dicts are
 * merged too.
 */
export function mergeVariables(sets: readonly Dict<Raw>[], deep = false): Dict<Raw> {
  const merged = new Dict<Raw>();
  for (const [name, value] of sets.flatMap((set) => [...set])) {
    merged.set(name, deep ? mergeValues(merged.get(name), value) : value);
  }
  return merged;
}

export function mergeValues(weaker: Raw | undefined, stronger: Raw): Raw {
  return weaker instanceof Dict && stronger instanceof Dict ? mergeVariables([weaker, stronger], true) : stronger;
}
