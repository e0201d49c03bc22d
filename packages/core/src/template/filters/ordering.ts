import { compare, equals, looseVersion, toText, Undefined, type Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { NamedTuple } from '../python/objects.js';
import { pairsOf } from '../python/sequences.js';
import { attributeGetter, comparisonKey, sortedBy } from './keys.js';

export const sort = defineFilter({
  name: 'ansible.builtin.sort',
  input: arg.list(),
  args: { reverse: arg.bool(false), case_sensitive: arg.bool(false), attribute: arg.optional(arg.any()) },
  apply(items, { reverse, case_sensitive, attribute }) {
    const paths: (Value | undefined)[] = typeof attribute === 'string' ? attribute.split(',') : [attribute];
    const keys = paths.map((path) => comparisonKey(path, case_sensitive));
    return sortedBy(items, (item) => keys.map((keyOf) => keyOf(item)), reverse);
  },
});

export const dictsort = defineFilter({
  name: 'ansible.builtin.dictsort',
  input: arg.dict(),
  args: { case_sensitive: arg.bool(false), by: arg.choice(['key', 'value'], 'key'), reverse: arg.bool(false) },
  apply: (dict, { case_sensitive, by, reverse }) =>
    sortedBy(pairsOf(dict), comparisonKey(by === 'key' ? 0 : 1, case_sensitive), reverse),
});

export const extremes = Object.entries({ min: -1, max: 1 }).map(([name, direction]) =>
  defineFilter({
    name: `ansible.builtin.${name}`,
    input: arg.list(),
    args: { case_sensitive: arg.bool(false), attribute: arg.optional(arg.any()) },
    apply(items, { case_sensitive, attribute }) {
      if (items.length === 0) return new Undefined('No aggregated item, sequence was empty.');
      const keyOf = comparisonKey(attribute, case_sensitive);
      const keyed = items.map((item): { item: Value; key: Value } => ({ item, key: keyOf(item) }));
      return keyed.reduce((best, next) => (compare(next.key, best.key) * direction > 0 ? next : best)).item;
    },
  }),
);

export const groupby = defineFilter({
  name: 'ansible.builtin.groupby',
  input: arg.list(),
  args: { attribute: arg.any(), default: arg.optional(arg.any()), case_sensitive: arg.bool(false) },
  apply(items, args) {
    const keyOf = comparisonKey(args.attribute, args.case_sensitive, args.default);
    const groups: Value[][] = [];
    for (const item of sortedBy(items, keyOf)) {
      const group = groups.at(-1);
      if (group && equals(keyOf(group[0] ?? null), keyOf(item))) group.push(item);
      else groups.push([item]);
    }
    const grouperOf = attributeGetter(args.attribute, args.default);
    return groups.map((group) => new NamedTuple(['grouper', 'list'], [grouperOf(group[0] ?? null), group]));
  },
});

export const versionSort = defineFilter({
  name: 'community.general.version_sort',
  input: arg.list(),
  args: { reverse: arg.bool(false) },
  apply: (items, { reverse }) => sortedBy(items, (item) => looseVersion(toText(item)), reverse),
});
