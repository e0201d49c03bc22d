import {
  DateValue,
  Dict,
  Float,
  type Raw,
  Tuple,
  toJson,
  toText,
  trust,
  UsageError,
  type Value,
} from '@tsible/core/module';
import { TrustedTemplate } from '../trusted-template.js';
import type { Json, JsonObject } from '../types/data.js';

/** Converts an engine value to JSON data. Values that a JavaScript number or JSON cannot represent become strings. */
export function publicData(value: Value): Json {
  if (value === null || typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean')
    return value;
  if (Array.isArray(value)) return value.map(publicData);
  if (value instanceof Dict) return publicObject(value);
  if (value instanceof Tuple) return value.items.map(publicData);
  if (value instanceof Float && Number.isFinite(value.value)) return value.value;
  if (value instanceof DateValue) return value.isoFormat();
  return value instanceof Uint8Array ? Buffer.from(value).toString() : toText(value);
}

export function publicObject(dict: Dict): JsonObject {
  const keyText = (key: Value): string => (key === null || typeof key === 'boolean' ? toJson(key) : toText(key));
  return Object.fromEntries(Array.from(dict, ([key, item]) => [keyText(key), publicData(item)]));
}

/** Validates a caller's data and converts it to an engine value. `where` names the data in error messages. */
export function engineData(data: unknown, where: string): Value {
  return convert(data, where, [], String) as Value;
}

/** Like `engineData`, but a `TrustedTemplate` in the data becomes a template that will be rendered. */
export function engineVariables(data: object, where: string): Dict<Raw> {
  return convert(data, where, [], (template) => trust(String(template))) as Dict<Raw>;
}

export function isPlainObject(data: unknown): data is Record<string, unknown> {
  if (typeof data !== 'object' || data === null) return false;
  // Test runners and sandboxes have their own `Object.prototype`, so comparing with ours would not work.
  const prototype: unknown = Object.getPrototypeOf(data);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function convert(
  data: unknown,
  where: string,
  parents: readonly unknown[],
  marked: (template: TrustedTemplate) => Raw,
): Raw {
  if (data === null || typeof data === 'string' || typeof data === 'boolean') return data;
  if (typeof data === 'number') return Number.isSafeInteger(data) ? data : new Float(data);
  if (data instanceof TrustedTemplate) return marked(data);
  if (parents.includes(data)) throw new UsageError('data-invalid', `${where} holds itself.`);
  const inner = (item: unknown, step: string): Raw => convert(item, where + step, [...parents, data], marked);
  if (Array.isArray(data)) return Array.from(data, (item, index) => inner(item, `[${index}]`));
  if (isPlainObject(data)) {
    const entries = Object.entries(data).filter(([, item]) => item !== undefined);
    return new Dict<Raw>(entries.map(([key, item]) => [key, inner(item, `.${key}`)]));
  }
  const kind = typeof data === 'object' ? data.constructor?.name : typeof data;
  throw new UsageError('data-invalid', `${where} is of the type ${kind}, which is not data.`, {
    hint: 'Use text, numbers, booleans, null, arrays and plain objects.',
  });
}
