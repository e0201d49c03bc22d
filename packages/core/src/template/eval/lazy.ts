import {
  DateValue,
  Dict,
  Float,
  LazyDict,
  OMIT,
  type Raw,
  Template,
  Tuple,
  type Value,
  Vaulted,
} from '../../values/index.js';

/** Smaller containers are quicker to scan again than to cache. */
const WORTH_REMEMBERING = 12;
const plainContainers = new WeakSet<object>();

/**
 * Whether this is already plain data: scalars in ordinary lists and dicts. Variables never change in place, so the
 * answer can be cached for them, and a list of 10,000 hosts is scanned once rather than once for each host.
 */
export function isPlain(raw: Raw, { remember = false } = {}): boolean {
  return weigh(raw, remember) !== undefined;
}

/** Whether this container has been remembered as plain, and so never changes. */
export function isPlainVariable(container: object): boolean {
  return plainContainers.has(container);
}

/** How many values the scan visited; `undefined` if one of them is not plain. */
function weigh(raw: Raw, remember: boolean): number | undefined {
  if (typeof raw !== 'object' || raw === null) return typeof raw === 'symbol' ? undefined : 1;
  if (plainContainers.has(raw)) return 1;
  const members = Array.isArray(raw)
    ? raw
    : raw instanceof Dict && !(raw instanceof LazyDict)
      ? raw.values()
      : undefined;
  if (members === undefined) return raw instanceof Float || raw instanceof DateValue ? 1 : undefined;
  if (raw instanceof Dict && !raw.keys().every(isPlainKey)) return undefined;
  let total = 1;
  for (const member of members) {
    const weight = weigh(member, remember);
    if (weight === undefined) return undefined;
    total += weight;
  }
  if (remember && total > WORTH_REMEMBERING) plainContainers.add(raw);
  return total;
}

export function isPlainKey(key: Value): boolean {
  return typeof key === 'object' ? key === null || key instanceof Float || key instanceof DateValue : key !== OMIT;
}

export function lazyDict<V>(dict: Dict<V>, compute: (entry: V) => Value): Dict {
  return new LazyDict<Value>({
    has: (key) => dict.has(key),
    keys: () => dict.keys(),
    get(key) {
      const entry = dict.get(key);
      return entry === undefined ? undefined : compute(entry);
    },
  });
}

/** An ordinary array, in which each element that needs rendering is a getter until it is first read. */
export function lazyList(raws: readonly Raw[], compute: (raw: Raw) => Value): Value[] {
  const waits = (raw: Raw): boolean => raw instanceof Template || raw instanceof Vaulted;
  const list = raws.map((raw) => (waits(raw) ? null : compute(raw)));
  raws.forEach((raw, index) => {
    if (waits(raw)) defer(list, index, () => compute(raw));
  });
  return list;
}

function defer(list: Value[], index: number, compute: () => Value): void {
  const settle = (value: Value): Value => {
    Object.defineProperty(list, index, { value, writable: true });
    return value;
  };
  Object.defineProperty(list, index, { get: () => settle(compute()), set: settle });
}

/** A copy that a template may change. The entries of a dict are copied only as they are read. */
export function privateCopy(value: Value): Value {
  if (Array.isArray(value)) return value.map(privateCopy);
  if (value instanceof Dict) return lazyDict(value, privateCopy);
  return value instanceof Tuple && value.constructor === Tuple ? new Tuple(value.items.map(privateCopy)) : value;
}

const literals = new WeakSet<object>();

/** Records that a list or dict is a literal in a template, and was not read from a variable. */
export function markAsWritten(container: Value[] | Dict): void {
  literals.add(container);
}

export function isWrittenInTemplate(container: Value[] | Dict): boolean {
  return literals.has(container);
}
