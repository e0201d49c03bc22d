// The lookups that only reshape their terms, for `with_*` loops.
import { ValueError } from '../../errors/index.js';
import { Dict, isTruthy, Tuple, type Value } from '../../values/index.js';
import { arg, defineLookup } from '../define.js';
import { subelementsOf } from '../filters/keys.js';
import { flatten, itemsOf, listItems, product, zip } from '../python/sequences.js';
import { convert } from '../signature.js';

const asList = (term: Value): readonly Value[] => listItems(term) ?? [term];

export const list = defineLookup({ name: 'ansible.builtin.list', term: arg.any(), run: (terms) => terms });

export const items = defineLookup({
  name: 'ansible.builtin.items',
  term: arg.any(),
  run: (terms) => flatten(terms, 1),
});

export const flattened = defineLookup({
  name: 'community.general.flattened',
  term: arg.any(),
  run: (terms) => flatten(terms),
});

export const indexedItems = defineLookup({
  name: 'ansible.builtin.indexed_items',
  term: arg.any(),
  run: (terms) => flatten(terms, 1).map((item, index) => new Tuple([index, item])),
});

export const dict = defineLookup({
  name: 'ansible.builtin.dict',
  term: arg.dict(),
  run: (terms) => terms.flatMap((term) => Array.from(term, ([key, value]) => Dict.from({ key, value }))),
});

export const nested = defineLookup({
  name: 'ansible.builtin.nested',

  term: arg.any(),
  run(terms) {
    // Each further list flattens the row so far by one level (lookups/reshaping).
    const extend = (rows: readonly Value[], column: readonly Value[]) =>
      product([rows, column]).map((row) => flatten(row, 1));
    return atLeastOne(terms)
      .map(columnOf)
      .reduce(extend)
      .map((row) => flatten(asList(row), 1));
  },
});

export const cartesian = defineLookup({
  name: 'community.general.cartesian',
  term: arg.any(),
  run: (terms) => product(atLeastOne(terms).map(asList)).map((row) => flatten(row, 1)),
});

export const together = defineLookup({
  name: 'ansible.builtin.together',
  term: arg.any(),
  run: (terms) => zip(atLeastOne(terms).map(columnOf), null).map((row) => flatten(row, 1)),
});

export const subelements = defineLookup({
  name: 'ansible.builtin.subelements',
  term: arg.any(),
  run([parents = null, path, flags = new Dict(), ...surplus]) {
    if (typeof path !== 'string' || !(flags instanceof Dict) || surplus.length > 0) {
      throw new ValueError('bad-argument', 'it needs a list, the name of a key, and perhaps a dictionary of flags');
    }
    if (parents instanceof Dict && isSkipped(parents)) return [];
    const skipMissing = convert(arg.flag(), flags.get('skip_missing') ?? false, "'skip_missing'");
    const keys = path.split('.');
    return (parents instanceof Dict ? parents.values() : asList(parents))
      .map((parent) => convert(arg.dict(), parent, 'each item'))
      .filter((parent) => !isSkipped(parent) && (!skipMissing || hasDictsAlong(parent, keys.slice(0, -1))))
      .flatMap((parent) =>
        subelementsOf(parent, keys, skipMissing).map((child) => new Tuple([without(parent, keys), child])),
      );
  },
});

function hasDictsAlong(parent: Value | undefined, [key, ...deeper]: readonly string[]): boolean {
  return parent instanceof Dict && (key === undefined || hasDictsAlong(parent.get(key), deeper));
}

function columnOf(term: Value): readonly Value[] {
  return itemsOf(term) ?? [term];
}

function atLeastOne(terms: Value[]): Value[] {
  if (terms.length === 0) throw new ValueError('bad-argument', 'it needs at least one list');
  return terms;
}

function isSkipped(result: Dict): boolean {
  return isTruthy(result.get('skipped') ?? false);
}

/** A copy that lacks the entry at the end of a path of keys. */
function without(parent: Dict, [key = '', ...deeper]: readonly string[]): Dict {
  const copy = new Dict(parent);
  const child = copy.get(key);
  if (deeper.length > 0 && child instanceof Dict) copy.set(key, without(child, deeper));
  else copy.delete(key);
  return copy;
}
