import { ValueError } from '../../errors/index.js';
import { Tuple, type Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { checkLength, product, range, zip } from '../python/sequences.js';

const tuples = (rows: readonly (readonly Value[])[]): Tuple[] => rows.map((row) => new Tuple(row));

export const zipFilter = defineFilter({
  name: 'ansible.builtin.zip',
  input: arg.list(),
  args: { others: arg.rest(arg.list()), strict: arg.bool(false) },
  apply(items, { others, strict }) {
    if (strict && others.some(({ length }) => length !== items.length)) {
      throw new ValueError('wrong-length', 'the lists differ in length');
    }
    return tuples(zip([items, ...others]));
  },
});

export const zipLongest = defineFilter({
  name: 'ansible.builtin.zip_longest',
  input: arg.list(),
  args: { others: arg.rest(arg.list()), fillvalue: arg.any(null) },
  apply: (items, { others, fillvalue }) => tuples(zip([items, ...others], fillvalue)),
});

export const productFilter = defineFilter({
  name: 'ansible.builtin.product',
  input: arg.list(),
  args: { others: arg.rest(arg.list()), repeat: arg.int(1) },
  apply: (items, { others, repeat }) => tuples(product(range(0, repeat).flatMap(() => [items, ...others]))),
});

export const permutations = defineFilter({
  name: 'ansible.builtin.permutations',
  input: arg.list(),
  args: { r: arg.optional(arg.int()) },
  apply: (items, { r = items.length }) => tuples(choose(items, r, (pool, at) => pool.toSpliced(at, 1))),
});

export const combinations = defineFilter({
  name: 'ansible.builtin.combinations',
  input: arg.list(),
  args: { r: arg.int() },
  apply: (items, { r }) => tuples(choose(items, r, (pool, at) => pool.slice(at + 1))),
});

/** Every way to pick `count` items in sequence. `left` returns the items that may follow the one at an index. */
function choose(
  items: readonly Value[],
  count: number,
  left: (pool: readonly Value[], at: number) => Value[],
): Value[][] {
  if (count < 0) throw new ValueError('bad-argument', "'r' must not be negative");
  const rows: Value[][] = [];
  const extend = (row: Value[], pool: readonly Value[]): void => {
    if (row.length === count) checkLength(rows.push(row) * count);
    else if (row.length + pool.length >= count)
      for (const [at, item] of pool.entries()) extend([...row, item], left(pool, at));
  };
  extend([], items);
  return rows;
}
