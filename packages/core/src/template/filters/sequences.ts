import { ValueError } from '../../errors/index.js';
import { Float, magnitude, toText, Undefined, type Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { omitAsText } from '../eval/legacy.js';
import { calculate } from '../python/operators.js';
import { flatten, iterate, lengthOf, range } from '../python/sequences.js';
import { reverseText } from '../python/text.js';
import { convert } from '../signature.js';
import { attributeGetter } from './keys.js';

export const length = defineFilter({
  name: 'ansible.builtin.length',
  aliases: ['count'],
  input: arg.any(),
  apply: (value, _, context) => lengthOf(omitAsText(value, context)),
});

export const ends = Object.entries({ first: 0, last: -1 }).map(([name, index]) =>
  defineFilter({
    name: `ansible.builtin.${name}`,
    input: arg.any(),
    apply(value) {
      const item = iterate(value).at(index);
      return item === undefined ? new Undefined(`No ${name} item, sequence was empty.`) : item;
    },
  }),
);

export const join = defineFilter({
  name: 'ansible.builtin.join',
  input: arg.list(),
  args: { d: arg.text(''), attribute: arg.optional(arg.any()) },
  apply: (items, { d, attribute }) => items.map(attributeGetter(attribute)).map(toText).join(d),
});

export const reverse = defineFilter({
  name: 'ansible.builtin.reverse',
  input: arg.any(),
  apply: (value) =>
    typeof value === 'string' ? reverseText(value) : convert(arg.list(), value, 'its input').toReversed(),
});

export const sum = defineFilter({
  name: 'ansible.builtin.sum',
  input: arg.list(),
  args: { attribute: arg.optional(arg.any()), start: arg.any(0) },
  apply(items, { attribute, start }) {
    const terms = items.map(attributeGetter(attribute));
    const total = terms.reduce((sofar, term) => calculate('+', sofar, term), start);
    return total instanceof Float ? new Float(compensatedSum([start, ...terms])) : total;
  },
});

/** Python adds floats with Neumaier's correction, so that ten times 0.1 is 1.0. */
function compensatedSum(terms: readonly Value[]): number {
  // Adding to negative zero changes no number, not even a zero's sign.
  let [total, lost] = [-0, 0];
  for (const term of terms.map((value) => Number(magnitude(value)))) {
    const next = total + term;
    lost += Math.abs(total) >= Math.abs(term) ? total - next + term : term - next + total;
    total = next;
  }
  return lost !== 0 && Number.isFinite(lost) ? total + lost : total;
}

export const flattenFilter = defineFilter({
  name: 'ansible.builtin.flatten',
  input: arg.list(),
  args: { levels: arg.optional(arg.numeral()), skip_nulls: arg.bool(true) },
  apply: (items, { levels, skip_nulls }) =>
    flatten(items, levels, (item) => !skip_nulls || (item !== null && item !== 'None' && item !== 'null')),
});

export const batch = defineFilter({
  name: 'ansible.builtin.batch',
  input: arg.list(),
  args: { linecount: arg.int(), fill_with: arg.optional(arg.any()) },
  apply(items, { linecount, fill_with }) {
    // Jinja ends a batch when it has exactly `linecount` items. Below one, that happens immediately or never.
    if (linecount < 1 && items.length > 0) return linecount === 0 ? [[], [...items]] : [[...items]];
    return range(0, items.length, linecount || 1).map((start) =>
      filled(items.slice(start, start + linecount), linecount, fill_with),
    );
  },
});

export const slice = defineFilter({
  name: 'ansible.builtin.slice',
  input: arg.list(),
  args: { slices: arg.int(), fill_with: arg.optional(arg.any()) },
  apply(items, { slices, fill_with }) {
    if (slices === 0) throw new ValueError('zero-division', 'there must be at least one slice');
    const [size, longer] = [Math.floor(items.length / slices), items.length % slices];
    const startOf = (column: number): number => column * size + Math.min(column, longer);
    return range(0, slices).map((column) =>
      filled(items.slice(startOf(column), startOf(column + 1)), size + 1, fill_with),
    );
  },
});

function filled(items: Value[], size: number, filler: Value | undefined): Value[] {
  return filler === undefined ? items : [...items, ...range(items.length, size).map(() => filler)];
}
