import { checkLimit, ValueError } from '../../errors/index.js';
import { Dict, equals, TemplateObject, Tuple, typeName, Undefined, type Value } from '../../values/index.js';
import { NOTHING } from './objects.js';
import { codePoints, textLength } from './text.js';

/** Python's TypeError, or for an undefined value the error that names what is missing. */
export function wrongType(value: Value, message: string): Error {
  return value instanceof Undefined ? value.toError() : new ValueError('wrong-type', message);
}

/** Running out of memory would end the process, so a list's length is checked before it is built. */
export function checkLength(length: number): number {
  checkLimit('list length', length, 'The result');
  return length;
}

/** The items of a list or a tuple. */
export function listItems(value: Value): readonly Value[] | undefined {
  if (Array.isArray(value)) return value;
  return value instanceof Tuple ? value.items : value instanceof WideRange ? value.toData() : undefined;
}

export function itemsOf(value: Value): readonly Value[] | undefined {
  if (typeof value === 'string' || value instanceof Uint8Array) return [...value];
  if (value instanceof Dict) return value.keys();
  return value === NOTHING ? [] : listItems(value);
}

export function iterate(value: Value): readonly Value[] {
  const items = itemsOf(value);
  if (items === undefined) throw wrongType(value, `'${typeName(value)}' object is not iterable`);
  return items;
}

export function lengthOf(value: Value): number {
  if (typeof value === 'string') return textLength(value);
  const length = value instanceof Dict ? value.size : itemsOf(value)?.length;
  if (length === undefined) throw wrongType(value, `object of type '${typeName(value)}' has no len()`);
  return length;
}

export function contains(container: Value, item: Value): boolean {
  if (container instanceof Dict) return container.has(item);
  if (typeof container !== 'string') return indexIn(iterate(container), item) !== -1;
  if (typeof item === 'string') return container.includes(item);
  throw wrongType(item, `'in <string>' requires string as left operand, not ${typeName(item)}`);
}

export function indexIn(items: readonly Value[], item: Value): number {
  // A fast path for strings, since thousands of hosts may each search a group for their name.
  const index = typeof item === 'string' ? items.indexOf(item) : -1;
  if (index !== -1 || (typeof item === 'string' && items.every((member) => typeof member === 'string'))) return index;
  return items.findIndex((member) => equals(member, item));
}

export function pairsOf(dict: Dict): Tuple[] {
  return Array.from(dict, (pair) => new Tuple(pair));
}

export function unpack(value: Value, count: number): readonly Value[] {
  const items = iterate(value);
  if (items.length === count) return items;
  throw new ValueError('wrong-length', `expected ${count} values to unpack, but got ${items.length}`);
}

/** The entries of a dict or of a list of pairs, as Python's `dict()` takes them. */
export function entriesOf(value: Value): (readonly [Value, Value])[] {
  if (value instanceof Dict) return [...value];
  return iterate(value).map((pair) => {
    const [key = null, item = null] = unpack(pair, 2);
    return [key, item];
  });
}

export function range(start: number, stop: number, step = 1): number[] {
  if (step === 0) throw new ValueError('bad-argument', 'the step must not be zero');
  const length = checkLength(Math.max(0, Math.ceil((stop - start) / step)));
  return Array.from({ length }, (_, index) => start + index * step);
}

/** A long range, which is expanded only when necessary. Nearly all of these go straight into `random`. */
export class WideRange extends TemplateObject {
  readonly typeName = 'range';

  constructor(
    readonly start: number,
    readonly stop: number,
    readonly step: number,
  ) {
    super();
  }

  attribute(): undefined {
    return undefined;
  }

  override toData(): number[] {
    return range(this.start, this.stop, this.step);
  }
}

export function slice(value: Value, start: number | undefined, stop: number | undefined, step = 1): Value {
  const pick = <T>(items: ArrayLike<T>): T[] =>
    sliceIndices(items.length, start, stop, step).flatMap((index) => {
      const item = items[index];
      return item === undefined ? [] : [item];
    });
  if (typeof value === 'string') return pick(codePoints(value)).join('');
  if (Array.isArray(value)) return step === 1 ? value.slice(start, stop) : pick(value);
  if (value instanceof WideRange) return pick(value.toData());
  if (value instanceof Tuple) return new Tuple(pick(value.items));
  if (value instanceof Uint8Array) return Uint8Array.from(pick(value));
  throw wrongType(value, `'${typeName(value)}' object cannot be sliced`);
}

function sliceIndices(length: number, start: number | undefined, stop: number | undefined, step: number): number[] {
  const [first, last] = step < 0 ? [length - 1, -1] : [0, length];
  const clamp = (bound: number): number =>
    Math.max(Math.min(first, last), Math.min(Math.max(first, last), bound < 0 ? bound + length : bound));
  return range(start === undefined ? first : clamp(start), stop === undefined ? last : clamp(stop), step);
}

/** Every way to take one item from each list, the last list changing fastest. */
export function product(lists: readonly (readonly Value[])[]): Value[][] {
  checkLength(lists.reduce((count, list) => count * list.length, lists.length));
  return lists.reduce<Value[][]>((rows, list) => rows.flatMap((row) => list.map((item) => [...row, item])), [[]]);
}

/** The rows of a table given as columns. With `fill` it is as long as the longest, and otherwise the shortest. */
export function zip(columns: readonly (readonly Value[])[], fill?: Value): Value[][] {
  const lengths = columns.map((column) => column.length);
  const length = fill === undefined ? Math.min(...lengths) : Math.max(0, ...lengths);
  return Array.from({ length }, (_, at) => columns.map((column) => (at < column.length ? column[at] : fill) ?? null));
}

/** Without `levels`, flattens completely. */
export function flatten(items: readonly Value[], levels = Infinity, keeps = (_: Value): boolean => true): Value[] {
  return items.filter(keeps).flatMap((item) => {
    const inner = levels >= 1 ? listItems(item) : undefined;
    return inner === undefined ? [item] : flatten(inner, levels - 1, keeps);
  });
}
