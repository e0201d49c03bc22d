import { Position } from '../errors/index.js';
import { type Dict, mergeVariables, type Raw } from '../values/index.js';
import { placementOf } from './yaml/positions.js';

export interface Definition {
  readonly value: Raw;
  readonly position: Position | undefined;
}

const parts = new WeakMap<Dict<Raw>, readonly Dict<Raw>[]>();

/** As `mergeVariables`, but the result remembers where each variable came from. */
export function mergeDefinitions(sets: readonly Dict<Raw>[], deep = false): Dict<Raw> {
  const merged = mergeVariables(sets, deep);
  parts.set(merged, sets);
  return merged;
}

/** Each definition of a variable that went into a set, the weakest first. */
export function definitionsIn(set: Dict<Raw>, name: string): Definition[] {
  const found: Definition[] = [];
  // A group gains one part for each line of an INI file, which is too deep for recursion.
  for (let pending = [set], next = pending.pop(); next !== undefined; next = pending.pop()) {
    const value = next.get(name);
    if (value === undefined) continue;
    if (parts.has(next)) pending.push(...(parts.get(next) ?? []));
    else found.push({ value, position: positionIn(next, name) });
  }
  return found.reverse();
}

/** JSON and INI sets record no positions for their members, so the name is searched for from the set's start. */
function positionIn(set: Dict<Raw>, name: string): Position | undefined {
  const placement = placementOf(set);
  if (placement === undefined) return undefined;
  const { source, offset, members } = placement;
  const sought = new RegExp(`(?<![\\w.-])${name.replace(/\W/g, '.')}"?\\s*[:=]`, 'g');
  sought.lastIndex = offset;
  return new Position(source, members.get(name)?.[0] ?? sought.exec(source.text)?.index ?? offset);
}
