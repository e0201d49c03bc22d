import { type Definition, definitionsIn } from '../files/index.js';
import { Dict } from '../values/index.js';
import type { Place } from './place.js';
import { inventorySlots, PRECEDENCE, THE_INVENTORY } from './precedence.js';
import type { Layer } from './scope.js';

export interface RankedDefinition extends Definition {
  /** The name of its level in the precedence table. */
  readonly level: string;
}

/** Every definition of a variable at a place, the one that wins first. */
export function definitionsAt(place: Place, name: string): RankedDefinition[] {
  const { host } = place;
  const levels = PRECEDENCE.flatMap((slot): { level: string; layers: readonly Layer[] }[] =>
    slot.name === THE_INVENTORY && host !== undefined
      ? inventorySlots(place).map((inner) => ({ level: inner.name, layers: inner.layers(place, host) }))
      : [{ level: slot.name, layers: slot.layers(place) ?? [] }],
  );
  const ranked = levels.flatMap(({ level, layers }) =>
    layers.flatMap((layer) => definitionsOf(layer, name)).map((definition) => ({ ...definition, level })),
  );
  // The playbook and the inventory may share a directory, and its variable files would then be listed twice.
  const isRepeat = ({ position }: Definition, at: number, all: readonly Definition[]): boolean =>
    position !== undefined && all.slice(0, at).some((stronger) => String(stronger.position) === String(position));
  return ranked.reverse().filter((definition, at, all) => !isRepeat(definition, at, all));
}

function definitionsOf(layer: Layer, name: string): Definition[] {
  if (layer instanceof Dict) return definitionsIn(layer, name);
  const value = layer.get(name);
  return value === undefined ? [] : [{ value, position: undefined }];
}
