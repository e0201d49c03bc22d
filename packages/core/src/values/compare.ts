import { ValueError } from '../errors/index.js';
import { magnitude } from './number.js';
import { DateValue, Float, Undefined } from './scalars.js';
import { Dict, TemplateObject, Tuple, typeName, type Value } from './value.js';

/** Python's `bool`. */
export function isTruthy(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value);
  if (Array.isArray(value) || value instanceof Uint8Array) return value.length > 0;
  if (value instanceof Dict) return value.size > 0;
  if (value instanceof Float) return value.value !== 0;
  if (value instanceof Tuple) return value.items.length > 0;
  if (value instanceof Undefined) throw value.toError();
  return value instanceof TemplateObject ? value.isTruthy() : true;
}

/** Python's `==`. */
export function equals(a: Value, b: Value): boolean {
  refuseUndefined(a, b);
  if (a === b) return true;
  if (typeof a === 'string' || typeof b === 'string') return false;
  const [x, y] = [magnitude(a), magnitude(b)];
  if (x !== undefined && y !== undefined) return x <= y && x >= y;
  if (a instanceof Dict && b instanceof Dict) return dictsEqual(a, b);
  if (a instanceof Uint8Array && b instanceof Uint8Array) return Buffer.compare(a, b) === 0;
  if (a instanceof DateValue && b instanceof DateValue)
    return a.kind === b.kind && a.microseconds() === b.microseconds();
  if (a instanceof TemplateObject) return a.compareTo(b) === 0;
  const lists = sequences(a, b);
  return lists !== undefined && lists[0].length === lists[1].length && firstDifference(...lists) === -1;
}

/** Python's ordering: negative, zero or positive. Values of unlike types have none. */
export function compare(a: Value, b: Value): number {
  refuseUndefined(a, b);
  if (typeof a === 'string' && typeof b === 'string') return compareText(a, b);
  const [x, y] = [magnitude(a), magnitude(b)];
  if (x !== undefined && y !== undefined) return x < y ? -1 : x > y ? 1 : 0;
  if (a instanceof Uint8Array && b instanceof Uint8Array) return Buffer.compare(a, b);
  if (a instanceof DateValue && b instanceof DateValue && a.kind === b.kind)
    return Number(a.microseconds() - b.microseconds());
  const order = a instanceof TemplateObject ? a.compareTo(b) : undefined;
  if (order !== undefined) return order;
  const lists = sequences(a, b);
  if (lists === undefined) {
    throw new ValueError('unordered', `'${typeName(a)}' and '${typeName(b)}' cannot be compared for order.`);
  }
  const at = firstDifference(...lists);
  return at === -1 ? lists[0].length - lists[1].length : compare(lists[0][at] ?? null, lists[1][at] ?? null);
}

/** By code point, as Python sorts; JavaScript's `<` compares UTF-16 units. */
export function compareText(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a.charCodeAt(index) === b.charCodeAt(index)) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

function refuseUndefined(a: Value, b: Value): void {
  if (a instanceof Undefined) throw a.toError();
  if (b instanceof Undefined) throw b.toError();
}

function sequences(a: Value, b: Value): [readonly Value[], readonly Value[]] | undefined {
  if (Array.isArray(a) && Array.isArray(b)) return [a, b];
  return a instanceof Tuple && b instanceof Tuple ? [a.items, b.items] : undefined;
}

function firstDifference(a: readonly Value[], b: readonly Value[]): number {
  return a.findIndex((item, index) => index < b.length && !equals(item, b[index] ?? null));
}

function dictsEqual(a: Dict, b: Dict): boolean {
  return a.size === b.size && [...a].every(([key, value]) => b.has(key) && equals(value, b.get(key) ?? null));
}
