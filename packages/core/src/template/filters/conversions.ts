import { Float, type Int, magnitude, typeName, type Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { readFloat, readInt, truncate } from '../python/numbers.js';

const BOOLEANS = new Map([
  ...['yes', 'on', 'true', '1'].map((word) => [word, true] as const),
  ...['no', 'off', 'false', '0'].map((word) => [word, false] as const),
]);

export const bool = defineFilter({
  name: 'ansible.builtin.bool',
  input: arg.any(),
  apply(value, _, context) {
    const known = BOOLEANS.get(typeof value === 'string' ? value.toLowerCase() : String(magnitude(value)));
    if (known === undefined) context.warn(`The filter 'bool' reads an unrecognised ${typeName(value)} as false.`);
    return known ?? false;
  },
});

export const int = defineFilter({
  name: 'ansible.builtin.int',
  input: arg.any(),
  args: { default: arg.any(0), base: arg.int(10) },
  apply(value, args) {
    const number = (typeof value === 'string' ? readInt(value, args.base) : undefined) ?? numberIn(value);
    return number === undefined || !Number.isFinite(Number(number)) ? args.default : truncate(number);
  },
});

export const float = defineFilter({
  name: 'ansible.builtin.float',
  input: arg.any(),
  args: { default: arg.any(new Float(0)) },
  apply(value, args) {
    const number = numberIn(value);
    return number === undefined ? args.default : new Float(Number(number));
  },
});

export const string = defineFilter({ name: 'ansible.builtin.string', input: arg.text(), apply: (text) => text });

export const list = defineFilter({ name: 'ansible.builtin.list', input: arg.list(), apply: (items) => [...items] });

function numberIn(value: Value): Int | undefined {
  return typeof value === 'string' ? readFloat(value) : magnitude(value);
}
