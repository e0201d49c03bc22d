import { reasonOf, ValueError } from '../../errors/index.js';
import {
  Dict,
  type Float,
  fromPlain,
  type Int,
  isNumber,
  magnitude,
  type Plain,
  toText,
  type Value,
} from '../../values/index.js';
import { arg, defineFilter, lazyLibrary } from '../define.js';

const jmespath = lazyLibrary('jmespath', async () => (await import('jmespath')).default);

export const jsonQuery = defineFilter({
  name: 'community.general.json_query',
  input: arg.any(),
  args: { expr: arg.str() },
  apply(value, { expr }, context) {
    const { search } = jmespath(context);
    const originals = new Originals(expr);
    const data = toJavaScript(context.finish(value), originals);
    try {
      return fromJavaScript(search(data, expr), originals);
    } catch (cause) {
      throw new ValueError('bad-query', `the query '${expr}' failed: ${reasonOf(cause)}`, { cause });
    }
  },
});

/** Maps converted values back to the originals, so that a query's result keeps its floats, digits and key order. */
class Originals extends Map<unknown, Value> {
  readonly #compares: boolean;

  constructor(private readonly query: string) {
    super();
    this.#compares = /[=<>]|\b(?:contains|sort|max|min|sum|avg|abs|ceil|floor|to_number)(?:_by)?\s*\(/.test(query);
  }

  /** The library's keys are all strings, so this records a key's original type for `keys()`. */
  key(key: Value): string {
    const text = toText(key);
    if (key !== text && this.query.includes('keys(')) this.set(text, key);
    return text;
  }

  /** Boxing distinguishes `1.0` from `1`, but the library can compare only primitive numbers. */
  number(value: Int | Float): unknown {
    const bare = Number(magnitude(value));
    const converted = this.#compares || typeof value === 'number' ? bare : Object(bare);
    const known = this.get(converted);
    if (this.#compares && typeof value === 'bigint' && ((known ?? value) !== value || /\d{16}/.test(this.query)))
      throw new ValueError('bad-query', `it cannot compare ${value} exactly, since that is beyond 2^53`);
    if (known === undefined || typeof value === 'number') this.set(converted, value);
    return converted;
  }
}

function toJavaScript(value: Value, originals: Originals): unknown {
  if (isNumber(value)) return originals.number(value);
  if (typeof value !== 'object' || value === null) return value;
  const converted = Array.isArray(value)
    ? value.map((item) => toJavaScript(item, originals))
    : value instanceof Dict
      ? objectOf(value, originals)
      : toText(value);
  if (typeof converted === 'object') originals.set(converted, value);
  return converted;
}

/** The library needs `hasOwnProperty` to compare objects, and must find nothing else that JavaScript provides. */
const BARE_PROTOTYPE: object = Object.create(null, { hasOwnProperty: { value: Object.prototype.hasOwnProperty } });

function objectOf(dict: Dict, originals: Originals): object {
  const properties = Array.from(dict, ([key, item]) => [
    originals.key(key),
    { value: toJavaScript(item, originals), enumerable: true, configurable: true },
  ]);
  // An object would list its integer-like keys first.
  const ownKeys = (): string[] => [...new Set(dict.keys().map(toText))];
  return new Proxy(Object.create(BARE_PROTOTYPE, Object.fromEntries(properties)), { ownKeys });
}

function fromJavaScript(data: unknown, originals: ReadonlyMap<unknown, Value>): Value {
  const original = originals.get(data);
  if (original !== undefined) return original;
  if (data === undefined || typeof data === 'function') return null;
  if (typeof data !== 'object' || data === null) return fromPlain(data as Plain);
  if (Array.isArray(data)) return data.map((item) => fromJavaScript(item, originals));
  return new Dict(Object.entries(data).map(([key, item]) => [key, fromJavaScript(item, originals)]));
}
