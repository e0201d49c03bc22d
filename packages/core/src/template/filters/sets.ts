// Results keep the order of the input. Ansible's order changes from run to run, and so do files made from it.
import { ValueError } from '../../errors/index.js';
import { isTruthy, type Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { attributeGetter, comparisonKey, distinct, isHashable, ValueSet } from './keys.js';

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
  args: { case_sensitive: arg.any(null), attribute: arg.any(null) },
  apply(items, { case_sensitive, attribute }) {
    // Where Jinja's filter fails, as on lists and dicts, Ansible's takes over, and has neither option (filters/sorting-and-grouping).
    const canTakeOver = case_sensitive !== false && !isTruthy(attribute);
    if (canTakeOver && !items.map(attributeGetter(attribute)).every(isHashable)) return distinct(items);
    const keyOf = comparisonKey(attribute, isTruthy(case_sensitive));
    if (items.map(keyOf).every(isHashable)) return distinct(items, keyOf);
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
