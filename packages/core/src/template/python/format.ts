import { ValueError } from '../../errors/index.js';
import { Dict, isInt, magnitude, repr, Tuple, toText, typeName, type Value } from '../../values/index.js';
import type { Arguments } from '../call.js';
import { characterOf, type FormatSpec, formatInteger, formatReal, formatText, formatValue } from './format-spec.js';
import { truncate } from './numbers.js';
import { listItems, wrongType } from './sequences.js';
import { textLength } from './text.js';

const CONVERSION = /%(?:\(([^)]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?([\s\S]?)/g;
const FIELD = /\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*)\}|[{}]/g;
const FIELD_PARTS = /^([^.[!:]*)((?:\.[^.[!:]+|\[[^\]]+\])*)(?:!([rsa]))?(?::(.*))?$/s;

function badFormat(reason: string): ValueError {
  return new ValueError('bad-format', reason);
}

/** Python's `format % operand`. */
export function formatPercent(format: string, operand: Value): string {
  const unused: Value[] = operand instanceof Tuple ? [...operand.items] : [operand];
  const next = (): Value => {
    const value = unused.shift();
    if (value === undefined) throw badFormat('not enough arguments for format string');
    return value;
  };
  const amount = (text: string): number => Number(text === '*' ? magnitude(next()) : text);
  const text = format.replace(
    CONVERSION,
    (whole, key?: string, flags = '', width = '', precision?: string, type = '') => {
      if (whole === '%%') return '%';
      const spec = percentSpec(flags, amount(width), precision === undefined ? undefined : amount(precision), type);
      return convert(key === undefined ? next() : namedOperand(operand, key), spec);
    },
  );
  if (unused.length === 0 || operand instanceof Dict || Array.isArray(operand)) return text;
  throw wrongType(operand, 'not all arguments converted during string formatting');
}

function namedOperand(operand: Value, key: string): Value {
  if (!(operand instanceof Dict)) throw wrongType(operand, 'format requires a mapping');
  const value = operand.get(key);
  if (value === undefined) throw badFormat(`the format needs the key '${key}'`);
  return value;
}

function percentSpec(flags: string, width: number, precision: number | undefined, type: string): FormatSpec {
  const left = flags.includes('-') || width < 0;
  const zero = flags.includes('0') && !left && !'srac'.includes(type);
  return {
    fill: zero ? '0' : ' ',
    align: left ? '<' : zero ? '=' : '>',
    sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
    alternate: flags.includes('#'),
    width: Math.abs(width),
    grouping: '',
    precision,
    type,
  };
}

function convert(value: Value, spec: FormatSpec): string {
  const { type } = spec;
  if (/[sra]/.test(type)) return formatText(textAs(type, value), spec);
  if (type === 'c') return formatText(asCharacter(value), spec);
  if (!/[diuoxXeEfFgG]/.test(type))
    throw badFormat(type ? `unsupported format character '${type}'` : 'incomplete format');
  const number = magnitude(value);
  if (number === undefined || (/[oxX]/.test(type) && typeName(value) === 'float')) {
    throw wrongType(value, `%${type} format: a number is required, not ${typeName(value)}`);
  }
  return /[efg]/i.test(type) ? formatReal(Number(number), spec) : formatInteger(truncate(number), spec);
}

function asCharacter(value: Value): string {
  if (isInt(value) || typeof value === 'boolean') return characterOf(Number(value));
  if (typeof value === 'string' && textLength(value) === 1) return value;
  throw wrongType(value, '%c requires an integer or one character');
}

function textAs(conversion: string, value: Value): string {
  if (conversion === 's') return toText(value);
  if (conversion === 'r') return repr(value);
  return repr(value).replace(/[^ -~]/gu, (character) => {
    const hex = (character.codePointAt(0) ?? 0).toString(16);
    return hex.length <= 2
      ? `\\x${hex}`
      : hex.length <= 4
        ? `\\u${hex.padStart(4, '0')}`
        : `\\U${hex.padStart(8, '0')}`;
  });
}

/** Python's `str.format`. */
export function formatFields(format: string, { positional, keywords }: Arguments): string {
  let automatic = 0;
  const fill = (text: string): string =>
    text.replace(FIELD, (whole, field?: string) => {
      if (whole === '{{' || whole === '}}') return whole.charAt(0);
      const [found, name = '', path = '', conversion, spec = ''] = FIELD_PARTS.exec(field ?? '!') ?? [];
      if (found === undefined) throw badFormat(`'${whole}' is not a valid field in a format string`);
      const root = /^\d*$/.test(name) ? positional[name === '' ? automatic++ : Number(name)] : keywords.get(name);
      const value = (path.match(/\.[^.[]+|\[[^\]]+/g) ?? []).reduce(follow, root);
      if (value === undefined) throw badFormat(`no argument is given for the field '${whole}'`);
      return formatValue(conversion === undefined ? value : textAs(conversion, value), fill(spec));
    });
  return fill(format);
}

function follow(value: Value | undefined, step: string): Value | undefined {
  const key = /^\[\d+$/.test(step) ? Number(step.slice(1)) : step.slice(1);
  if (value instanceof Dict) return value.get(key);
  return value !== undefined && typeof key === 'number' ? listItems(value)?.[key] : undefined;
}
