import { ValueError } from '../errors/index.js';
import { DateValue, Float, OMIT, Undefined } from './scalars.js';

/** What a template computes. `number` is an int, and `bigint` only an int beyond 2^53. */
export type Value =
  | null
  | boolean
  | string
  | number
  | bigint
  | Float
  | Value[]
  | Tuple
  | Dict
  | Uint8Array
  | DateValue
  | Undefined
  | typeof OMIT
  | TemplateObject;

export class Tuple {
  constructor(readonly items: readonly Value[]) {}

  /** How a subclass is printed, if not as a tuple. */
  repr?(): string;
}

/** A value with behaviour of its own, such as `loop`, a macro or a namespace. */
export abstract class TemplateObject {
  abstract readonly typeName: string;
  abstract attribute(name: string): Value | undefined;

  repr(): string {
    return `<${this.typeName}>`;
  }

  text(): string {
    return this.repr();
  }

  isTruthy(): boolean {
    return true;
  }

  /** Compares this with another value. Returns `undefined` if they cannot be ordered. */
  compareTo(_other: Value): number | undefined {
    return undefined;
  }

  /** The plain data that replaces this object in a result, if there is any. */
  toData(): Value | undefined {
    return undefined;
  }
}

/** Python's dict: it keeps insertion order, and `1`, `1.0` and `true` are one key. */
export class Dict<V = Value> {
  readonly #values = new Map<unknown, V>();
  /** The keys as first written, for those that are not their own canonical form. */
  #spellings: Map<unknown, Value> | undefined;

  constructor(entries: Iterable<readonly [Value, V]> = []) {
    for (const [key, value] of entries) this.#put(key, value);
  }

  static of<V = Value>(...entries: (readonly [Value, NoInfer<V>])[]): Dict<V> {
    return new Dict(entries);
  }

  static from<V = Value>(record: Readonly<Record<string, NoInfer<V>>>): Dict<V> {
    return new Dict(Object.entries(record));
  }

  get size(): number {
    return this.#values.size;
  }

  has(key: Value): boolean {
    return this.#values.has(canonicalKey(key));
  }

  get(key: Value): V | undefined {
    return this.#values.get(canonicalKey(key));
  }

  set(key: Value, value: V): this {
    this.#put(key, value);
    return this;
  }

  delete(key: Value): boolean {
    const canonical = canonicalKey(key);
    this.#spellings?.delete(canonical);
    return this.#values.delete(canonical);
  }

  keys(): Value[] {
    const keys = [...this.#values.keys()];
    return this.#spellings === undefined ? (keys as Value[]) : keys.map((canonical) => this.#spelling(canonical));
  }

  values(): V[] {
    return Array.from(this, ([, value]) => value);
  }

  [Symbol.iterator](): IterableIterator<[Value, V]> {
    return this.#spellings === undefined ? (this.#values as Map<Value, V>).entries() : this.#spelledEntries();
  }

  *#spelledEntries(): IterableIterator<[Value, V]> {
    for (const [canonical, value] of this.#values) yield [this.#spelling(canonical), value];
  }

  #put(key: Value, value: V): void {
    const canonical = canonicalKey(key);
    if (canonical !== key && !this.#values.has(canonical)) {
      this.#spellings ??= new Map();
      this.#spellings.set(canonical, key);
    }
    this.#values.set(canonical, value);
  }

  #spelling(canonical: unknown): Value {
    return this.#spellings?.get(canonical) ?? (canonical as Value);
  }
}

export interface DictSource<V> {
  has(key: Value): boolean;
  get(key: Value): V | undefined;
  keys(): Iterable<Value>;
}

/** A dict whose entries are computed when first read. Making one costs nothing, whatever its size. */
export class LazyDict<V = Value> extends Dict<V> {
  #source: DictSource<V> | undefined;

  constructor(source: DictSource<V>) {
    super();
    this.#source = source;
  }

  override get size(): number {
    return this.#source === undefined ? super.size : this.keys().length;
  }

  override has(key: Value): boolean {
    return super.has(key) || (this.#source?.has(key) ?? false);
  }

  override get(key: Value): V | undefined {
    const known = super.get(key);
    if (known !== undefined) return known;
    const value = this.#source?.get(key);
    if (value !== undefined) super.set(key, value);
    return value;
  }

  override set(key: Value, value: V): this {
    this.#computeAll();
    return super.set(key, value);
  }

  override delete(key: Value): boolean {
    this.#computeAll();
    return super.delete(key);
  }

  override keys(): Value[] {
    return this.#source === undefined ? super.keys() : [...this.#source.keys()];
  }

  override *[Symbol.iterator](): IterableIterator<[Value, V]> {
    for (const key of this.keys()) {
      const value = this.get(key);
      if (value !== undefined) yield [key, value];
    }
  }

  /** Entries are cached in the order of reading, so they are put back in the source's order. */
  #computeAll(): void {
    if (this.#source === undefined) return;
    const entries = [...this];
    this.#source = undefined;
    for (const [key] of entries) super.delete(key);
    for (const [key, value] of entries) super.set(key, value);
  }
}

/** Keys that Python counts as equal have the same canonical form. Composite ones start with a NUL. */
export function canonicalKey(key: Value): unknown {
  if (typeof key === 'boolean') return Number(key);
  if (typeof key !== 'object' || key === null) return key;
  if (key instanceof Float) return key.value;
  if (key instanceof Tuple) return `\0tuple:${JSON.stringify(key.items.map(taggedKey))}`;
  if (key instanceof DateValue) return `\0date:${key.isoFormat()}`;
  if (key instanceof Uint8Array) return `\0bytes:${Buffer.from(key).toString('hex')}`;
  if (key instanceof Undefined) throw key.toError();
  if (key instanceof TemplateObject) return key;
  throw new ValueError('unhashable', `unhashable type: '${typeName(key)}'`);
}

function taggedKey(key: Value): string {
  const canonical = canonicalKey(key);
  return `${typeof canonical}:${String(canonical)}`;
}

/** The name of a value's type in Python. */
export function typeName(value: Value): string {
  if (value === null) return 'NoneType';
  if (value === OMIT) return 'omit';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'string') return 'str';
  if (typeof value === 'number' || typeof value === 'bigint') return 'int';
  if (Array.isArray(value)) return 'list';
  if (value instanceof Dict) return 'dict';
  if (value instanceof Float) return 'float';
  if (value instanceof Tuple) return 'tuple';
  if (value instanceof Uint8Array) return 'bytes';
  if (value instanceof DateValue) return value.time === undefined ? 'date' : 'datetime';
  return value instanceof Undefined ? 'UndefinedMarker' : value.typeName;
}
