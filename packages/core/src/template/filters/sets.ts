// Results keep the order of the input. Ansible's order changes from run to run, and so do files made from it.
import { ValueError } from '../../errors/index.js';
import type { Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { comparisonKey, distinct, isHashable, ValueSet } from './keys.js';

type Items = readonly Value[];

const OPERATIONS: Record<string, (a: Items, b: Items) => Items> = {
  union: (a, b) => [...a, ...b],
  intersect: (a, b) => whereMember(a, b, true),
  difference: (a, b) => whereMember(a, b, false),
  symmetric_difference: (a, b) => [...whereMember(a, b, false), ...whereMember(b, a, false)],
};

export const setOperations = Object.entries(OPERATIONS).map(([name, operate]) =>
  defineFilter({
    name: `ansible.builtin.${name}`,
    input: arg.list(),
    args: { b: arg.list() },
    apply: (a, { b }) => distinct(operate(a, b)),
  }),
);

export const unique = defineFilter({
  name: 'ansible.builtin.unique',
  input: arg.list(),
  args: { case_sensitive: arg.optional(arg.bool()), attribute: arg.optional(arg.any()) },
  apply(items, { case_sensitive, attribute }) {
    const keyOf = comparisonKey(attribute, case_sensitive ?? false);
    // Jinja's filter needs hashable keys. Ansible's takes its place for others, and has neither option (filters/sorting-and-grouping).
    if (items.every((item) => isHashable(keyOf(item)))) return distinct(items, keyOf);
    if (case_sensitive !== false && attribute === undefined) return distinct(items);
    throw new ValueError(
      'unhashable',
      "lists and dictionaries cannot be compared under 'attribute' or without 'case_sensitive'",
    );
  },
});

function whereMember(items: Items, others: Items, wanted: boolean): Items {
  const members = new ValueSet(others);
  return items.filter((item) => members.has(item) === wanted);
}
