import { ValueError } from '../../errors/index.js';
import { Dict, equals, repr, Tuple, typeName, Undefined, type Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { withVaultsOf } from '../eval/kept-vaults.js';
import { isPlain } from '../eval/lazy.js';
import { getItem, memberOf, orMissing } from '../python/access.js';
import { entriesOf, flatten, listItems, pairsOf, wrongType } from '../python/sequences.js';
import { convert } from '../signature.js';
import { subelementsOf, ValueSet } from './keys.js';

const LIST_MERGES = {
  replace: (_: Value[], next: Value[]) => next,
  keep: (old: Value[]) => old,
  append: (old: Value[], next: Value[]) => [...old, ...next],
  prepend: (old: Value[], next: Value[]) => [...next, ...old],
  append_rp: (old: Value[], next: Value[]) => [...without(old, next), ...next],
  prepend_rp: (old: Value[], next: Value[]) => [...next, ...without(old, next)],
};
const ITEM_NAMES = { key_name: arg.any('key'), value_name: arg.any('value') };

interface MergeOptions {
  readonly recursive: boolean;
  readonly list_merge: keyof typeof LIST_MERGES;
}

export const combine = defineFilter({
  name: 'ansible.builtin.combine',
  input: arg.any(),
  args: {
    others: arg.rest(arg.any()),
    recursive: arg.bool(false),
    list_merge: arg.choice(['replace', 'keep', 'append', 'prepend', 'append_rp', 'prepend_rp'], 'replace'),
  },
  apply(first, { others, ...options }) {
    const terms = flatten([first, ...others], 1, (term) => term !== null && term !== 'None' && term !== 'null');
    terms.forEach(requireDefined);
    const merged = terms.length === 1 ? terms : terms.map((term) => convert(arg.dict(), term, 'each term'));
    const result = merged.reduceRight<Value | undefined>(
      (high, low) => (high instanceof Dict && low instanceof Dict ? merge(low, high, options) : low),
      undefined,
    );
    return result ?? new Dict();
  },
});

/** An undefined part makes the whole result undefined, so that a `default` after the filter takes over. */
function requireDefined(value: Value): void {
  if (value instanceof Undefined) throw value.toError();
  if (!isPlain(value)) (value instanceof Dict ? value.values() : listItems(value))?.forEach(requireDefined);
}

function merge(low: Dict, high: Dict, options: MergeOptions): Dict {
  // Equal dictionaries are not merged, so their lists are not doubled by `append`.
  if (high.size === 0) return low;
  if (options.list_merge !== 'replace' && equals(low, high)) return high;
  const merged = new Dict(low);
  for (const [key, next] of high) {
    const old = merged.get(key);
    if (old instanceof Dict && next instanceof Dict && options.recursive) merged.set(key, merge(old, next, options));
    else merged.set(key, Array.isArray(old) && Array.isArray(next) ? LIST_MERGES[options.list_merge](old, next) : next);
  }
  return withVaultsOf([high, low], merged);
}

function without(items: Value[], unwanted: Value[]): Value[] {
  const set = new ValueSet(unwanted);
  return items.filter((item) => !set.has(item));
}

export const dict2items = defineFilter({
  name: 'ansible.builtin.dict2items',
  input: arg.dict(),
  args: ITEM_NAMES,
  apply: (dict, { key_name, value_name }) =>
    [...dict].map(([key, value]) => Dict.of([key_name, key], [value_name, convert(arg.any(), value, 'a value')])),
});

export const items2dict = defineFilter({
  name: 'ansible.builtin.items2dict',
  input: arg.sequence(),
  args: ITEM_NAMES,
  apply: (items, { key_name, value_name }) =>
    new Dict(items.map((item) => [entryOf(item, key_name), entryOf(item, value_name)])),
});

export const rekeyOnMember = defineFilter({
  name: 'ansible.builtin.rekey_on_member',
  input: arg.any(),
  args: { key: arg.any(), duplicates: arg.choice(['error', 'overwrite'], 'error') },
  apply(data, { key, duplicates }) {
    const rekeyed = new Dict();
    for (const item of data instanceof Dict ? data.values() : convert(arg.sequence(), data, 'its input')) {
      const name = entryOf(item, key);
      if (duplicates === 'error' && rekeyed.has(name))
        throw new ValueError('duplicate-key', `the key ${repr(name)} is not unique`);
      rekeyed.set(name, item);
    }
    return rekeyed;
  },
});

function entryOf(item: Value, key: Value): Value {
  const value = convert(arg.dict(), item, 'each item').get(key);
  if (value === undefined) throw new ValueError('missing-key', `an item has no key ${repr(key)}`);
  return value;
}

export const items = defineFilter({ name: 'ansible.builtin.items', input: arg.dict(), apply: (dict) => pairsOf(dict) });

export const dict = defineFilter({
  name: 'community.general.dict',
  input: arg.any(),
  apply: (pairs) => new Dict(entriesOf(pairs)),
});

export const extract = defineFilter({
  name: 'ansible.builtin.extract',
  input: arg.any(),
  args: { container: arg.any(), morekeys: arg.optional(arg.any()) },
  apply: (key, { container, morekeys = [] }) => flatten([morekeys], 1).reduce(getItem, getItem(container, key)),
});

export const attr = defineFilter({
  name: 'ansible.builtin.attr',
  input: arg.any(),
  args: { name: arg.str() },
  apply: (object, { name }) => orMissing(memberOf(object, name), object, name),
});

export const subelements = defineFilter({
  name: 'ansible.builtin.subelements',
  input: arg.any(),
  args: { subelements: arg.any(), skip_missing: arg.bool(false) },
  apply(parents, { subelements: path, skip_missing }) {
    const keys = typeof path === 'string' ? path.split('.') : path;
    if (!Array.isArray(keys)) throw wrongType(keys, `its argument must be a list or text, not ${typeName(keys)}`);
    if (!(parents instanceof Dict) && !Array.isArray(parents))
      throw wrongType(parents, `its input must be a list, not ${typeName(parents)}`);
    return (parents instanceof Dict ? parents.values() : parents).flatMap((parent) =>
      subelementsOf(parent, keys, skip_missing).map((child) => new Tuple([parent, child])),
    );
  },
});
