import { canonicalKey, equals, isTruthy, parseBoolean, type Value } from '../../values/index.js';
import { arg, defineTest } from '../define.js';
import { COMPARISONS, calculate } from '../python/operators.js';
import { contains } from '../python/sequences.js';

const leaves = (value: Value, divisor: Value, rest: number): boolean => equals(calculate('%', value, divisor), rest);

export const relations = [
  { name: 'eq', aliases: ['==', 'equalto'], holds: COMPARISONS['=='] },
  { name: 'ne', aliases: ['!='], holds: COMPARISONS['!='] },
  { name: 'lt', aliases: ['<', 'lessthan'], holds: COMPARISONS['<'] },
  { name: 'le', aliases: ['<='], holds: COMPARISONS['<='] },
  { name: 'gt', aliases: ['>', 'greaterthan'], holds: COMPARISONS['>'] },
  { name: 'ge', aliases: ['>='], holds: COMPARISONS['>='] },
].map(({ name, aliases, holds }) =>
  defineTest({
    name: `ansible.builtin.${name}`,
    aliases,
    input: arg.any(),
    args: { other: arg.any() },
    apply: (value, { other }) => holds(value, other),
  }),
);

export const sameas = defineTest({
  name: 'ansible.builtin.sameas',
  input: arg.any(),
  args: { other: arg.any() },
  legacyResultForUndefined: false,
  apply: (value, { other }) => value === other,
});

export const isIn = defineTest({
  name: 'ansible.builtin.in',
  input: arg.any(),
  args: { seq: arg.any() },
  apply: (value, { seq }) => contains(seq, value),
});

export const containsTest = defineTest({
  name: 'ansible.builtin.contains',
  input: arg.any(),
  args: { value: arg.any() },
  apply: (container, { value }) => contains(container, value),
});

export const parity = Object.entries({ even: 0, odd: 1 }).map(([name, rest]) =>
  defineTest({ name: `ansible.builtin.${name}`, input: arg.any(), apply: (value) => leaves(value, 2, rest) }),
);

export const divisibleby = defineTest({
  name: 'ansible.builtin.divisibleby',
  input: arg.any(),
  args: { num: arg.any() },
  apply: (value, { num }) => leaves(value, num, 0),
});

export const inclusion = ['subset', 'superset'].map((name) =>
  defineTest({
    name: `ansible.builtin.${name}`,
    aliases: [`is${name}`],
    input: arg.list(),
    args: { b: arg.list() },
    apply(a, { b }) {
      const [inner, outer] = name === 'subset' ? [a, b] : [b, a];
      const members = new Set(outer.map(canonicalKey));
      return inner.map(canonicalKey).every((key) => members.has(key));
    },
  }),
);

export const all = defineTest({
  name: 'ansible.builtin.all',
  input: arg.list(),
  apply: (items) => items.every(isTruthy),
});

export const any = defineTest({
  name: 'ansible.builtin.any',
  input: arg.list(),
  apply: (items) => items.some(isTruthy),
});

export const truthiness = Object.entries({ truthy: true, falsy: false }).map(([name, wanted]) =>
  defineTest({
    name: `ansible.builtin.${name}`,
    input: arg.any(),
    args: { convert_bool: arg.bool(false) },
    apply: (value, { convert_bool }) =>
      ((convert_bool ? parseBoolean(value) : undefined) ?? isTruthy(value)) === wanted,
  }),
);
