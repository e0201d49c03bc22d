import { ValueError } from '../errors/index.js';
import { compare, compareText } from './compare.js';
import { formatFloat } from './number.js';
import { DateValue, Float, Undefined } from './scalars.js';
import { Dict, Tuple, typeName, type Value } from './value.js';

export interface JsonStyle {
  /** One level of indentation. Without it, all is on one line. */
  readonly indent?: string | undefined;
  /** Ansible sorts keys as the text that they become. Python itself sorts `9` before `10`. */
  readonly sortKeys?: boolean | 'by value';
  /** Escape all non-ASCII characters. On by default, as in Python. */
  readonly ensureAscii?: boolean;
  /** If false, `nan` and `inf` are errors. On by default, as in Python. */
  readonly allowNan?: boolean;
  /** Leave out entries whose key is a tuple or bytes, which are otherwise errors. */
  readonly skipKeys?: boolean;
  readonly separators?: readonly [item: string, key: string] | undefined;
}

/** JSON as Python's `json.dumps` writes it. */
export function toJson(root: Value, style: JsonStyle = {}): string {
  const { indent, sortKeys, ensureAscii = true, separators, allowNan = true, skipKeys } = style;
  const [comma, colon] = separators ?? [indent === undefined ? ', ' : ',', ': '];

  function write(value: Value, margin: string): string {
    const inner = margin + (indent ?? '');
    if (value instanceof Dict) {
      const entries = [...value].filter(([key]) => !(skipKeys && (key instanceof Tuple || key instanceof Uint8Array)));
      if (sortKeys)
        entries.sort(([a], [b]) => (sortKeys === true ? compareText(keyText(a), keyText(b)) : compare(a, b)));
      const members = entries.map(([key, item]) => `${text(keyText(key))}${colon}${write(item, inner)}`);
      return enclose('{', members, '}', margin);
    }
    const items = value instanceof Tuple ? value.items : value;
    if (Array.isArray(items)) {
      const elements = items.map((item) => write(item, inner));
      return enclose('[', elements, ']', margin);
    }
    if (value instanceof DateValue) return text(value.isoFormat());
    if (value instanceof Uint8Array) return text(Buffer.from(value).toString());
    if (!allowNan && value instanceof Float && !Number.isFinite(value.value)) {
      throw new ValueError('not-json', `JSON has no way to write ${formatFloat(value.value)}.`);
    }
    return typeof value === 'string' ? text(value) : scalar(value);
  }

  function enclose(open: string, parts: string[], close: string, margin: string): string {
    if (indent === undefined || parts.length === 0) return `${open}${parts.join(comma)}${close}`;
    return `${open}\n${margin}${indent}${parts.join(`${comma}\n${margin}${indent}`)}\n${margin}${close}`;
  }

  function text(value: string): string {
    const json = JSON.stringify(value);
    return ensureAscii
      ? json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      : json;
  }

  return write(root, '');
}

function keyText(key: Value): string {
  if (key instanceof DateValue) return key.isoFormat();
  return typeof key === 'string' ? key : scalar(key);
}

function scalar(value: Value): string {
  if (value === null || ['boolean', 'number', 'bigint'].includes(typeof value)) return String(value);
  if (value instanceof Float) return Number.isFinite(value.value) ? formatFloat(value.value) : String(value.value);
  if (value instanceof Undefined) throw value.toError();
  throw new ValueError('not-json', `A value of type '${typeName(value)}' cannot be written as JSON.`);
}
