import { ValueError } from '../../errors/index.js';
import { compare, equals, repr, type Value } from '../../values/index.js';
import { arg } from '../signature.js';
import { defineMethod, defineMutator, type Method, methodTable } from './methods.js';
import { checkLength, indexIn } from './sequences.js';

const count: Method<readonly Value[]> = defineMethod(
  { value: arg.any() },
  (items, { value }) => items.filter((item) => equals(item, value)).length,
);
const index: Method<readonly Value[]> = defineMethod(
  { value: arg.any(), start: arg.int(0), stop: arg.omittable(arg.int()) },
  (items, { value, start, stop }) => items.slice(0, start).length + indexOf(items.slice(start, stop), value),
);

export const TUPLE_METHODS = methodTable<readonly Value[]>({ count, index });

export const LIST_METHODS = methodTable<Value[]>({
  count,
  index,
  copy: defineMethod({}, (list) => [...list]),
  append: defineMutator({ value: arg.any() }, (list, { value }) => checkLength(list.push(value))),
  extend: defineMutator({ values: arg.list() }, (list, { values }) => {
    checkLength(list.length + values.length);
    for (const value of [...values]) list.push(value);
  }),
  insert: defineMutator({ index: arg.int(), value: arg.any() }, (list, args) => list.splice(args.index, 0, args.value)),
  remove: defineMutator({ value: arg.any() }, (list, { value }) => list.splice(indexOf(list, value), 1)),
  clear: defineMutator({}, (list) => list.splice(0)),
  reverse: defineMutator({}, (list) => list.reverse()),
  sort: defineMutator({ reverse: arg.bool(false) }, (list, { reverse }) =>
    list.sort((a, b) => (reverse ? compare(b, a) : compare(a, b))),
  ),
  pop: defineMethod({ index: arg.int(-1) }, (list, args, context) => {
    context.beforeMutation();
    if (list.at(args.index) === undefined) throw new ValueError('out-of-range', 'the list has no such index');
    return list.splice(args.index, 1)[0] ?? null;
  }),
});

function indexOf(items: readonly Value[], value: Value): number {
  const found = indexIn(items, value);
  if (found === -1) throw new ValueError('not-in-list', `${repr(value)} is not in the list`);
  return found;
}
