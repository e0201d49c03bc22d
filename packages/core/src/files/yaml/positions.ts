import { Position, type Source } from '../../errors/index.js';
import { Dict, type Raw, type Value } from '../../values/index.js';

type Container = Dict<Raw> | readonly Raw[];

export interface Placement {
  readonly source: Source;
  readonly offset: number;
  /** For each key of a mapping or index of a list: where the key starts, and where its value does. */
  readonly members: Dict<readonly [key: number, value: number]>;
}

/** Kept beside the values, so that they stay plain data. */
const placements = new WeakMap<Container, Placement>();

export function place(container: Container, placement: Placement): void {
  placements.set(container, placement);
}

/** Records the position of a set of variables that does not come from YAML. */
export function placeAt(set: Dict<Raw>, { source, offset }: Position): Dict<Raw> {
  place(set, { source, offset, members: new Dict() });
  return set;
}

export function placementOf(container: Container): Placement | undefined {
  return placements.get(container);
}

/** Where a loaded mapping or list starts or, given a key or index, where that member's value does. */
export function positionOf(container: Container, member?: Value): Position | undefined {
  return locate(container, member, 1);
}

export function positionOfKey(mapping: Dict<Raw>, key: Value): Position | undefined {
  return locate(mapping, key, 0);
}

function locate(container: Container, member: Value | undefined, side: 0 | 1): Position | undefined {
  const placement = placements.get(container);
  if (placement === undefined) return undefined;
  const offset = member === undefined ? undefined : placement.members.get(member)?.[side];
  return new Position(placement.source, offset ?? placement.offset);
}
