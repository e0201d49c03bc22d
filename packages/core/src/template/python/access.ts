// `a.b` and `a[b]`. Members come only from the tables of methods, so nothing of JavaScript's can be reached.
import { didYouMean } from '../../errors/index.js';
import {
  DateValue,
  Dict,
  isNumber,
  repr,
  TemplateObject,
  Tuple,
  toText,
  typeName,
  Undefined,
  type Value,
} from '../../values/index.js';
import { DATE_METHODS, dateField } from './date-methods.js';
import { DICT_METHODS, LEGACY_DICT_METHODS } from './dict-methods.js';
import { LIST_METHODS, TUPLE_METHODS } from './list-methods.js';
import { NamedTuple } from './objects.js';
import { BYTES_METHODS, NUMBER_METHODS } from './scalar-methods.js';
import { listItems } from './sequences.js';
import { STRING_METHODS } from './string-methods.js';
import { codePoints } from './text.js';

/** A dot prefers a method to a key of the same name. */
export function getAttribute(object: Value, name: string): Value {
  if (object instanceof Undefined) return object;
  const member = memberOf(object, name);
  return member === undefined ? orMissing(itemOf(object, name), object, name) : member;
}

/** Brackets prefer the key. */
export function getItem(object: Value, key: Value): Value {
  if (object instanceof Undefined) return object;
  if (key instanceof Undefined) throw key.toError();
  const item = itemOf(object, key);
  return item === undefined
    ? orMissing(typeof key === 'string' ? memberOf(object, key) : undefined, object, key)
    : item;
}

export function memberOf(object: Value, name: string): Value | undefined {
  if (object instanceof Dict) return DICT_METHODS.get(name)?.(object, name);
  if (typeof object === 'string') return STRING_METHODS.get(name)?.(object, name);
  if (Array.isArray(object)) return LIST_METHODS.get(name)?.(object, name);
  if (object instanceof TemplateObject) return object.attribute(name);
  if (object instanceof NamedTuple && object.names.includes(name)) return object.items[object.names.indexOf(name)];
  if (object instanceof Tuple) return TUPLE_METHODS.get(name)?.(object.items, name);
  if (object instanceof DateValue) return DATE_METHODS.get(name)?.(object, name) ?? dateField(object, name);
  if (object instanceof Uint8Array) return BYTES_METHODS.get(name)?.(object, name);
  const number = typeof object === 'boolean' ? Number(object) : object;
  return isNumber(number) ? NUMBER_METHODS.get(name)?.(number, name) : undefined;
}

function itemOf(object: Value, key: Value): Value | undefined {
  if (object instanceof Dict) return Array.isArray(key) || key instanceof Dict ? undefined : object.get(key);
  if (typeof key !== 'number' && typeof key !== 'boolean') return undefined;
  if (typeof object === 'string') return codePoints(object).at(Number(key));
  return (object instanceof Uint8Array ? object : listItems(object))?.at(Number(key));
}

export function orMissing(found: Value | undefined, object: Value, key: Value): Value {
  if (found !== undefined) return found;
  const legacy = object instanceof Dict && typeof key === 'string' && LEGACY_DICT_METHODS.get(key)?.(object, key);
  const hint = (): string | undefined => (typeof key === 'string' ? didYouMean(key, namesIn(object)) : undefined);
  return legacy || new Undefined(`object of type '${typeName(object)}' has no attribute ${repr(key)}`, { hint });
}

/**
 * Suggestions skip larger dicts. Thousands of hosts may each miss a name in `hostvars`, and among so many names one is
 * always similar by chance.
 */
const MOST_KEYS_SEARCHED = 1000;

function namesIn(object: Value): Iterable<string> {
  if (object instanceof Dict) {
    const keys = object.keys();
    return [...(keys.length > MOST_KEYS_SEARCHED ? [] : keys.map(toText)), ...DICT_METHODS.keys()];
  }
  if (typeof object === 'string') return STRING_METHODS.keys();
  return Array.isArray(object) ? LIST_METHODS.keys() : [];
}
