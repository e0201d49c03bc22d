import { ValueError } from '../../errors/index.js';
import { isTruthy, toText, typeName, Undefined } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { isDefined } from '../python/objects.js';

export const orDefault = defineFilter({
  name: 'ansible.builtin.default',
  aliases: ['d'],
  input: arg.maybeUndefined(),
  args: { default_value: arg.maybeUndefined(''), boolean: arg.any(false) },
  apply(value, { default_value, boolean }, context) {
    if (typeof boolean !== 'boolean')
      context.warn("The second argument of 'default' is not a boolean, which Ansible 2.19 and later refuse.");
    return isDefined(value) && (!isTruthy(boolean) || isTruthy(value)) ? value : default_value;
  },
});

export const mandatory = defineFilter({
  name: 'ansible.builtin.mandatory',
  input: arg.maybeUndefined(),
  args: { msg: arg.maybeUndefined(null) },
  apply(value, { msg }) {
    if (!(value instanceof Undefined)) return value;
    const name = /'[^']*'(?= is undefined$|$)/.exec(value.reason)?.[0];
    const message = toText(msg ?? `Mandatory variable ${name === undefined ? '' : `${name} `}not defined.`);
    throw new ValueError('mandatory', message, { hint: value.details.hint?.() });
  },
});

export const ternary = defineFilter({
  name: 'ansible.builtin.ternary',
  input: arg.any(),
  args: { true_val: arg.maybeUndefined(), false_val: arg.maybeUndefined(), none_val: arg.maybeUndefined(null) },
  apply(value, { true_val, false_val, none_val }) {
    if (value === null && none_val !== null) return none_val;
    return isTruthy(value) ? true_val : false_val;
  },
});

export const typeDebug = defineFilter({
  name: 'ansible.builtin.type_debug',
  input: arg.maybeUndefined(),
  seesMarkup: true,
  apply: (value) => typeName(value),
});
