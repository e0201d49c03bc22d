// Python's format specification: what follows the colon in `{:>8.2f}`. The `%` operator is built on it too.
import { ValueError } from '../../errors/index.js';
import {
  DateValue,
  Float,
  formatFloat,
  type Int,
  magnitude,
  toText,
  typeName,
  type Value,
} from '../../values/index.js';
import { scaleAndRound } from './numbers.js';
import { checkLength, wrongType } from './sequences.js';
import { strftime } from './strftime.js';
import { pad, sliceText } from './text.js';

export interface FormatSpec {
  readonly fill: string;
  readonly align: string | undefined;
  readonly sign: string;
  readonly alternate: boolean;
  readonly width: number;
  readonly grouping: string;
  readonly precision: number | undefined;
  readonly type: string;
}

const SPEC = /^(?:(.)?([<>=^]))?([-+ ]?)(#?)(0?)(\d*)([,_]?)(?:\.(\d+))?([a-zA-Z%]?)$/su;
const RADIXES = new Map(Object.entries({ '': 10, d: 10, n: 10, b: 2, o: 8, x: 16, X: 16 }));

/** Python's `format`. */
export function formatValue(value: Value, text: string): string {
  if (text === '') return toText(value);
  if (value instanceof DateValue) return strftime(text, value);
  const number = magnitude(value);
  const spec = parseSpec(text, number !== undefined);
  const isForNumbers = spec.sign !== '' || spec.alternate || spec.grouping !== '' || spec.align === '=';
  if (typeof value === 'string' && /^s?$/.test(spec.type) && !isForNumbers) return formatText(value, spec);
  if (number !== undefined && !(value instanceof Float) && spec.precision === undefined) {
    if (spec.type === 'c') return formatText(characterOf(number), { ...spec, align: spec.align ?? '>' });
    if (RADIXES.has(spec.type) && (spec.grouping !== ',' || /^d?$/.test(spec.type))) return formatInteger(number, spec);
  }
  if (number !== undefined && (value instanceof Float ? /^[eEfFgGn%]?$/ : /^[eEfFgG%]$/).test(spec.type))
    return formatReal(Number(number), spec);
  throw wrongType(value, `the format '${text}' does not suit a value of type '${typeName(value)}'`);
}

function parseSpec(text: string, isNumber: boolean): FormatSpec {
  const [found, fill, align, sign = '', alternate, zero, width, grouping = '', precision, type = ''] =
    SPEC.exec(text) ?? [];
  if (found === undefined) throw new ValueError('bad-format', `invalid format specifier '${text}'`);
  return {
    fill: fill ?? (zero ? '0' : ' '),
    align: align ?? (zero && isNumber ? '=' : undefined),
    sign,
    alternate: alternate === '#',
    width: Number(width),
    grouping,
    precision: precision === undefined ? undefined : Number(precision),
    type,
  };
}

export function characterOf(code: Int): string {
  if (code >= 0 && code <= 0x10ffff) return String.fromCodePoint(Number(code));
  throw new ValueError('out-of-range', `no character has the code ${code}`);
}

export function formatText(text: string, { precision, width, align = '<', fill }: FormatSpec): string {
  return pad(sliceText(text, 0, precision), width, align, fill);
}

export function formatInteger(value: Int, spec: FormatSpec): string {
  const radix = RADIXES.get(spec.type) ?? 10;
  const digits = (value < 0 ? -value : value).toString(radix).padStart(spec.precision ?? 0, '0');
  const prefix = spec.alternate && radix !== 10 ? `0${spec.type}` : '';
  const parts = { negative: value < 0, prefix, rest: '', groupSize: radix === 10 ? 3 : 4 };
  return layOut({ ...parts, digits: spec.type === 'X' ? digits.toUpperCase() : digits }, spec);
}

export function formatReal(value: number, spec: FormatSpec): string {
  const size = Math.abs(spec.type === '%' ? value * 100 : value);
  const plain = (Number.isFinite(size) ? realDigits(size, spec) : formatFloat(size)) + (spec.type === '%' ? '%' : '');
  const text = /[EFG]/.test(spec.type) ? plain.toUpperCase() : plain;
  const digits = /^\d*/.exec(text)?.[0] ?? '';
  const negative = value < 0 || Object.is(value, -0);
  return layOut({ negative, prefix: '', digits, rest: text.slice(digits.length), groupSize: 3 }, spec);
}

function realDigits(size: number, { type, precision, alternate }: FormatSpec): string {
  if (/[fF%]/.test(type)) return fixed(size, precision ?? 6, alternate);
  if (/[eE]/.test(type)) return scientific(size, precision ?? 6, alternate);
  if (type === '' && precision === undefined) return formatFloat(size);
  const significant = Math.max(1, precision ?? 6);
  const short = scientific(size, significant - 1, alternate);
  const exponent = Number(short.split('e')[1]);
  const fits = exponent >= -4 && exponent < (type === '' ? significant - 1 : significant);
  const text = fits ? fixed(size, significant - 1 - exponent, alternate) : short;
  const trimmed = alternate ? text : text.replace(/(\.\d*?)0*(?=e|$)/, '$1').replace(/\.(?=e|$)/, '');
  return type === '' && /^\d+$/.test(trimmed) ? `${trimmed}.0` : trimmed;
}

function fixed(size: number, precision: number, alternate: boolean): string {
  return withPoint(String(scaleAndRound(size, checkLength(precision))), precision, alternate);
}

function scientific(size: number, precision: number, alternate: boolean): string {
  let exponent = Number(size.toExponential(20).split('e')[1]);
  let digits = String(scaleAndRound(size, checkLength(precision) - exponent));
  if (digits.length > precision + 1) [digits, exponent] = [digits.slice(0, -1), exponent + 1];
  const power = String(Math.abs(exponent)).padStart(2, '0');
  return `${withPoint(digits, precision, alternate)}e${exponent < 0 ? '-' : '+'}${power}`;
}

function withPoint(digits: string, precision: number, alternate: boolean): string {
  if (precision === 0) return alternate ? `${digits}.` : digits;
  const padded = digits.padStart(precision + 1, '0');
  return `${padded.slice(0, -precision)}.${padded.slice(-precision)}`;
}

interface NumberParts {
  readonly negative: boolean;
  readonly prefix: string;
  /** The digits before the decimal point. */
  readonly digits: string;
  readonly rest: string;
  readonly groupSize: number;
}

function layOut({ negative, prefix, digits, rest, groupSize }: NumberParts, spec: FormatSpec): string {
  const lead = (negative ? '-' : spec.sign.replace('-', '')) + prefix;
  const group = (run: string): string =>
    spec.grouping === '' ? run : run.replace(new RegExp(`(?<=.)(?=(?:.{${groupSize}})+$)`, 'g'), spec.grouping);
  if (spec.align !== '=') return pad(lead + group(digits) + rest, spec.width, spec.align ?? '>', spec.fill);
  const room = spec.width - lead.length - rest.length;
  // Leading zeros are grouped like other digits.
  const zeros = spec.fill === '0' && spec.grouping !== '' ? room - Math.floor((room - 1) / (groupSize + 1)) : 0;
  return lead + pad(group(digits.padStart(zeros, '0')), room, '>', spec.fill) + rest;
}
