// How filters pick and compare the items of a list.

import { ValueError } from '../../errors/index.js';
import {
  canonicalKey,
  compare,
  Dict,
  equals,
  repr,
  Tuple,
  typeName,
  Undefined,
  type Value,
} from '../../values/index.js';
import { getItem } from '../python/access.js';
import { listItems, wrongType } from '../python/sequences.js';
import { arg, convert } from '../signature.js';

export type Getter = (item: Value) => Value;

/** Follows a path such as `addresses.0.ip`. Without a path, it gives the item itself. */
export function attributeGetter(path: Value | undefined, fallback?: Value): Getter {
  if (path === undefined || path === null) return (item) => item;
  const steps: Value[] =
    typeof path === 'string' ? path.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step)) : [path];
  return (item) =>
    steps.reduce<Value>((parent, step) => {
      const child = getItem(parent, step);
      return fallback !== undefined && child instanceof Undefined ? fallback : child;
    }, item);
}

export function comparisonKey(path: Value | undefined, caseSensitive: boolean, fallback?: Value): Getter {
  const get = attributeGetter(path, fallback);
  return (item) => {
    const key = get(item);
    if (key instanceof Undefined) throw key.toError();
    return typeof key === 'string' && !caseSensitive ? key.toLowerCase() : key;
  };
}

/** A set that also holds lists and dicts, which it finds by comparing them one by one. */
export class ValueSet {
  readonly #scalars = new Set<unknown>();
  readonly #containers: Value[] = [];

  constructor(values: readonly Value[] = []) {
    for (const value of values) this.add(value);
  }

  has(value: Value): boolean {
    return isContainer(value)
      ? this.#containers.some((other) => equals(other, value))
      : this.#scalars.has(canonicalKey(value));
  }

  /** Returns whether the value was new. */
  add(value: Value): boolean {
    if (this.has(value)) return false;
    if (isContainer(value)) this.#containers.push(value);
    else this.#scalars.add(canonicalKey(value));
    return true;
  }
}

export function isHashable(value: Value): boolean {
  return value instanceof Tuple ? value.items.every(isHashable) : !isContainer(value) && !(value instanceof Undefined);
}

function isContainer(value: Value): boolean {
  return value instanceof Dict || listItems(value) !== undefined;
}

export function distinct(items: readonly Value[], keyOf: Getter = (item) => item): Value[] {
  const seen = new ValueSet();
  return items.filter((item) => seen.add(keyOf(item)));
}

export function sortedBy<T>(items: readonly T[], keyOf: (item: T) => Value, reverse = false): T[] {
  const keyed = items.map((item): { item: T; key: Value } => ({ item, key: keyOf(item) }));
  return keyed.sort((a, b) => (reverse ? compare(b.key, a.key) : compare(a.key, b.key))).map(({ item }) => item);
}

/** The list that a path of keys leads to within a dict. */
export function subelementsOf(parent: Value, keys: readonly Value[], skipMissing: boolean): Value[] {
  let found = parent;
  for (const key of keys) {
    const child = convert(arg.dict(), found, `what holds the key ${repr(key)}`).get(key);
    if (child === undefined && skipMissing) return [];
    if (child === undefined) throw new ValueError('missing-key', `an item has no key ${repr(key)}`);
    found = child;
  }
  if (Array.isArray(found)) return found;
  throw wrongType(found, `the key ${repr(keys.at(-1) ?? null)} must hold a list, not ${typeName(found)}`);
}
