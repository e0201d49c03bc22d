import { parseKeyValues } from '../ansible-syntax/index.js';
import { ValueError } from '../errors/index.js';
import {
  Dict,
  Float,
  magnitude,
  parseBoolean,
  parseJson,
  parseLiteral,
  Tuple,
  toText,
  typeName,
  type Value,
} from '../values/index.js';

/** How Ansible turns what a playbook wrote into the type that an option declares. */
export const convert = {
  str(value: Value): string {
    return value === null ? '' : toText(value);
  },

  bool(value: Value): boolean {
    return parseBoolean(value) ?? refuse(value, 'a boolean, such as true, false, yes or no');
  },

  int(value: Value): number {
    const number = numberIn(value);
    return Number.isInteger(number) ? number : refuse(value, 'a whole number');
  },

  float(value: Value): number {
    const number = numberIn(value);
    return Number.isNaN(number) ? refuse(value, 'a number') : number;
  },

  list(value: Value): readonly Value[] {
    if (Array.isArray(value)) return value;
    if (value instanceof Tuple) return value.items;
    if (typeof value === 'string') return value === '' ? [] : value.split(',');
    return magnitude(value) === undefined ? refuse(value, 'a list') : [toText(value)];
  },

  dict(value: Value): Dict {
    const dict = typeof value === 'string' ? dictIn(value) : value;
    return dict instanceof Dict ? dict : refuse(value, 'a dictionary');
  },
};

function numberIn(value: Value): number {
  if (typeof value !== 'string') return Number(magnitude(value));
  return /^\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?\s*$/i.test(value) ? Number(value) : Number.NaN;
}

function dictIn(text: string): Value | undefined {
  if (text.startsWith('{')) return parseLiteral(text) ?? parseJson(text);
  const { pairs, rest } = parseKeyValues(text.replace(/("[^"]*"|'[^']*')|,/g, (_, quoted?: string) => quoted ?? ' '));
  return pairs.size > 0 && rest.trim() === '' ? new Dict<Value>(pairs) : undefined;
}

/** The value itself is left out of the message, since it may be a secret. */
function refuse(value: Value, wanted: string): never {
  const given = typeof value === 'string' || value instanceof Float ? `this ${typeName(value)}` : typeName(value);
  throw new ValueError('wrong-type', `expected ${wanted}, which ${given} is not`);
}
