import { reasonOf, ValueError } from '../../errors/index.js';
import { Dict, Float, fromPlain, type Plain, toText, type Value } from '../../values/index.js';
import { arg, defineFilter, lazyLibrary } from '../define.js';

const jmespath = lazyLibrary('jmespath', async () => (await import('jmespath')).default);

export const jsonQuery = defineFilter({
  name: 'community.general.json_query',
  input: arg.any(),
  args: { expr: arg.str() },
  apply(value, { expr }, context) {
    const { search } = jmespath(context);
    const originals = new Map<unknown, Value>();
    const data = toJavaScript(context.finish(value), originals);
    try {
      return fromJavaScript(search(data, expr), originals);
    } catch (cause) {
      throw new ValueError('bad-query', `the query '${expr}' failed: ${reasonOf(cause)}`, { cause });
    }
  },
});

/** Each container is noted in `originals`, so that one which the query returns whole keeps its floats and its order. */
function toJavaScript(value: Value, originals: Map<unknown, Value>): unknown {
  if (value instanceof Float || typeof value === 'bigint') {
    const number = value instanceof Float ? value.value : Number(value);
    if (!originals.has(number)) originals.set(number, value);
    return number;
  }
  if (typeof value === 'number') originals.set(value, value);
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

function objectOf(dict: Dict, originals: Map<unknown, Value>): object {
  const properties = Array.from(dict, ([key, item]) => [
    toText(key),
    { value: toJavaScript(item, originals), enumerable: true },
  ]);
  return Object.create(BARE_PROTOTYPE, Object.fromEntries(properties));
}

function fromJavaScript(data: unknown, originals: ReadonlyMap<unknown, Value>): Value {
  const original = originals.get(data);
  if (original !== undefined) return original;
  if (data === undefined || typeof data === 'function') return null;
  if (typeof data !== 'object' || data === null) return fromPlain(data as Plain);
  if (Array.isArray(data)) return data.map((item) => fromJavaScript(item, originals));
  return new Dict(Object.entries(data).map(([key, item]) => [key, fromJavaScript(item, originals)]));
}
