// Encodes values as JSON. A value that JSON would lose becomes an object with one key, which names its type. The
// bridge's wire.py uses this format too, and journals store it, so forms may be added but never changed.
import { toInt } from './number.js';
import { type Raw, ScopeView, Template, Vaulted } from './raw.js';
import { DateValue, Float, OMIT, Undefined } from './scalars.js';
import { Dict, TemplateObject, Tuple, type Value } from './value.js';

export type EncodedValue =
  | null
  | boolean
  | string
  | number
  | readonly EncodedValue[]
  | { readonly dict: readonly (readonly [EncodedValue, EncodedValue])[] }
  | { readonly tuple: readonly EncodedValue[] }
  | { readonly float: string }
  | { readonly int: string }
  | { readonly bytes: string }
  | { readonly date: readonly number[] }
  | { readonly omit: true }
  | { readonly undefined: string }
  /** Text from one of the user's own files. */
  | { readonly template: string }
  | { readonly vault: string };

/** How to decode the forms that are not plain data. Without `trust`, all text is plain, and so is never rendered. */
interface DecodeOptions<T> {
  trust?(data: Value): T;
  missing?(): T;
}

export function encode(value: Raw): EncodedValue {
  if (value instanceof Template) return { template: value.text };
  if (value instanceof Vaulted) return { vault: value.ciphertext };
  if (value instanceof ScopeView) throw new TypeError('A scope is not data.');
  if (value === OMIT) return { omit: true };
  if (typeof value === 'bigint') return { int: String(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(encode);
  if (value instanceof Dict) return { dict: Array.from(value, ([key, item]) => [encode(key), encode(item)] as const) };
  if (value instanceof Tuple) return { tuple: value.items.map(encode) };
  if (value instanceof Float) return { float: Object.is(value.value, -0) ? '-0' : String(value.value) };
  if (value instanceof DateValue) return { date: dateParts(value) };
  if (value instanceof Undefined) return { undefined: value.reason };
  if (value instanceof TemplateObject) return encode(value.toData() ?? value.text());
  return { bytes: Buffer.from(value).toString('base64') };
}

export function decode<T = never>(encoded: EncodedValue, options: DecodeOptions<T> = {}): Value | T {
  const inner = (item: EncodedValue): Value => decode(item, options) as Value;
  if (typeof encoded !== 'object' || encoded === null) return encoded;
  if ('length' in encoded) return encoded.map(inner);
  if ('dict' in encoded) return new Dict(encoded.dict.map(([key, item]) => [inner(key), inner(item)]));
  if ('tuple' in encoded) return new Tuple(encoded.tuple.map(inner));
  if ('float' in encoded) return new Float(Number(encoded.float.replace(/inf$/, 'Infinity')));
  if ('int' in encoded) return toInt(BigInt(encoded.int));
  if ('bytes' in encoded) return Buffer.from(encoded.bytes, 'base64');
  if ('date' in encoded) return dateOf(encoded.date);
  if ('template' in encoded) return options.trust?.(encoded.template) ?? encoded.template;
  if ('vault' in encoded) return options.trust?.(Dict.of(['__ansible_vault', encoded.vault])) ?? encoded.vault;
  return 'omit' in encoded ? OMIT : (options.missing?.() ?? new Undefined(encoded.undefined));
}

function dateParts({ year, month, day, time }: DateValue): number[] {
  if (time === undefined) return [year, month, day];
  const { hour, minute, second, microsecond, offset } = time;
  return [year, month, day, hour, minute, second, microsecond, ...(offset === undefined ? [] : [offset])];
}

function dateOf([
  year = 1,
  month = 1,
  day = 1,
  hour,
  minute = 0,
  second = 0,
  microsecond = 0,
  offset,
]: readonly number[]): DateValue {
  return new DateValue(
    year,
    month,
    day,
    hour === undefined ? undefined : { hour, minute, second, microsecond, offset },
  );
}
