import { DateValue, Float, Undefined } from './scalars.js';
import { Dict, TemplateObject, Tuple, type Value } from './value.js';

/** Data as TypeScript code writes it. A key that holds `undefined` is left out. */
export type Plain = Value | readonly Plain[] | PlainObject;

export interface PlainObject {
  readonly [key: string]: Plain | undefined;
}

const VALUE_CLASSES = [Dict, Float, Tuple, Uint8Array, DateValue, Undefined, TemplateObject];

/** A number with a fraction becomes a float; wrap a whole one in `Float` to make it one. */
export function fromPlain(data: Plain): Value {
  if (typeof data === 'number') return Number.isInteger(data) ? data : new Float(data);
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) return data.map(fromPlain);
  return VALUE_CLASSES.some((type) => data instanceof type) ? (data as Value) : dictFromPlain(data as PlainObject);
}

export function dictFromPlain(data: PlainObject): Dict {
  const dict = new Dict();
  for (const [key, item] of Object.entries(data)) {
    if (item !== undefined) dict.set(key, fromPlain(item));
  }
  return dict;
}
