import { formatFloat } from './number.js';
import { DateValue, Float, OMIT, Undefined } from './scalars.js';
import { Dict, TemplateObject, Tuple, type Value } from './value.js';

/** Python's `str`. */
export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  if (value instanceof TemplateObject) return value.text();
  return value instanceof DateValue ? value.isoFormat(' ') : repr(value);
}

/** Python's `repr`. */
export function repr(value: Value): string {
  if (value === null) return 'None';
  if (value === OMIT) return '<<Omit>>';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'string') return quote(value, /[\\'"]|(?! )[\p{C}\p{Z}]/gu);
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`;
  if (value instanceof Dict) return `{${Array.from(value, ([key, item]) => `${repr(key)}: ${repr(item)}`).join(', ')}}`;
  if (value instanceof Float) return formatFloat(value.value);
  if (value instanceof Tuple)
    return value.repr?.() ?? `(${value.items.map(repr).join(', ')}${value.items.length === 1 ? ',' : ''})`;
  if (value instanceof Uint8Array) return `b${quote(Buffer.from(value).toString('latin1'), /[\\'"]|[^ -~]/g)}`;
  if (value instanceof DateValue) return reprDate(value);
  if (value instanceof Undefined) throw value.toError();
  return value.repr();
}

const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t', '"': '"' };

function quote(text: string, special: RegExp): string {
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const body = text.replace(special, (character) => {
    if (character === "'") return mark === "'" ? "\\'" : "'";
    return ESCAPES[character] ?? escapeCodePoint(character.codePointAt(0) ?? 0);
  });
  return `${mark}${body}${mark}`;
}

function escapeCodePoint(code: number): string {
  const [letter, width] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
  return `\\${letter}${code.toString(16).padStart(width, '0')}`;
}

function reprDate({ year, month, day, time }: DateValue): string {
  if (time === undefined) return `datetime.date(${year}, ${month}, ${day})`;
  const seconds = time.microsecond ? [time.second, time.microsecond] : time.second ? [time.second] : [];
  return `datetime.datetime(${[year, month, day, time.hour, time.minute, ...seconds].join(', ')})`;
}
