import { ValueError } from '../../errors/index.js';
import { Float, type Int } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { roundFloat, roundInt, truncate } from '../python/numbers.js';
import { applySign, calculate } from '../python/operators.js';
import { commonLog, naturalLog } from '../python/real-functions.js';
import { convert } from '../signature.js';

export const abs = defineFilter({
  name: 'ansible.builtin.abs',
  input: arg.any(),
  apply: (value) =>
    value instanceof Float
      ? new Float(Math.abs(value.value))
      : applySign(convert(arg.number(), value, 'its input') < 0 ? '-' : '+', value),
});

export const round = defineFilter({
  name: 'ansible.builtin.round',
  input: arg.any(),
  args: { precision: arg.int(0), method: arg.choice(['common', 'ceil', 'floor'], 'common') },
  apply(value, { precision, method }) {
    const number = convert(arg.number(), value, 'its input');
    if (method !== 'common') {
      const scale = calculate('**', 10, precision);
      const scaled = convert(arg.number(), calculate('*', value, scale), 'its input');
      return calculate('/', typeof scaled === 'bigint' ? scaled : truncate(Math[method](scaled)), scale);
    }
    return value instanceof Float ? new Float(roundFloat(value.value, precision)) : roundInt(number, precision);
  },
});

export const pow = defineFilter({
  name: 'ansible.builtin.pow',
  input: arg.number(),
  args: { y: arg.number() },
  apply: (x, { y }) => calculate('**', real(x), real(y)),
});

export const root = defineFilter({
  name: 'ansible.builtin.root',
  input: arg.number(),
  args: { base: arg.number(2) },
  apply: (x, { base }) =>
    base === 2 && x >= 0 ? new Float(Math.sqrt(Number(x))) : calculate('**', real(x), calculate('/', 1, real(base))),
});

export const log = defineFilter({
  name: 'ansible.builtin.log',
  input: arg.number(),
  args: { base: arg.number(Math.E) },
  apply(x, { base }) {
    if (x <= 0 || base <= 0) throw new ValueError('out-of-range', 'the number and the base must be positive');
    if (base === 10) return new Float(commonLog(Number(x)));
    return calculate('/', new Float(naturalLog(Number(x))), new Float(naturalLog(Number(base))));
  },
});

function real(number: Int): Float {
  return new Float(Number(number));
}
