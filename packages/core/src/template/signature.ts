import { didYouMean, ValueError } from '../errors/index.js';
import {
  Dict,
  Float,
  type Int,
  isTruthy,
  magnitude,
  parseBoolean,
  repr,
  toText,
  typeName,
  Undefined,
  UndefinedError,
  type Value,
} from '../values/index.js';
import type { Arguments } from './call.js';
import { readInt } from './python/numbers.js';
import { itemsOf, listItems, wrongType } from './python/sequences.js';

/** One parameter of a filter, test, lookup or method. `T` is what its function receives. */
export interface Arg<T> {
  /** The kind of value it takes, for messages. */
  readonly expects: string;
  /** Converts an argument, or returns `undefined` to reject it. */
  read(value: Value): { readonly value: T } | undefined;
  /** Absent if the argument is required. */
  readonly fallback?: { readonly value: T } | undefined;
  /** Collects the remaining arguments, as a list or a dict. Parameters declared after it are keyword-only. */
  readonly gathers?: 'positional' | 'keywords';
  /** If false, an undefined argument becomes the result of the call. */
  readonly takesUndefined?: boolean;
}

export type Args = Readonly<Record<string, Arg<unknown>>>;
export type ArgValues<A extends Args> = { readonly [K in keyof A]: A[K] extends Arg<infer T> ? T : never };

function kind<T>(expects: string, convert: (value: Value) => T | undefined): (fallback?: T) => Arg<T> {
  const box = (value: T | undefined) => (value === undefined ? undefined : { value });
  return (fallback) => ({ expects, read: (value) => box(convert(value)), fallback: box(fallback) });
}

function integerOf(value: Value): number | undefined {
  return value instanceof Float || magnitude(value) === undefined ? undefined : Number(magnitude(value));
}

function definedItemsOf(value: Value): readonly Value[] | undefined {
  const items = itemsOf(value);
  for (const item of items ?? []) {
    if (item instanceof Undefined) throw item.toError();
  }
  return items;
}

const any = kind<Value>('a value', (value) => value);

/** The argument types. Each takes a default value, and is required without one. */
export const arg = {
  any,
  str: kind('a string', (value) => (typeof value === 'string' ? value : undefined)),
  character: kind('one character', (value) =>
    typeof value === 'string' && [...value].length === 1 ? value : undefined,
  ),
  /** Any value, as Python's `str` prints it. */
  text: kind('text', toText),
  /** Any value, by its truthiness. */
  bool: kind('a boolean', isTruthy),
  /** A boolean in Ansible's option syntax, where `'no'` is false. */
  flag: kind('a boolean', parseBoolean),
  int: kind('an integer', integerOf),
  /** An integer, or a string that holds one. */
  numeral: kind('an integer', (value) =>
    integerOf(typeof value === 'string' ? (readInt(value, 0) ?? readInt(value) ?? null) : value),
  ),
  number: kind<Int>('a number', magnitude),
  /** Any iterable. An undefined item makes the call's result undefined, so that `default` can replace it. */
  list: kind<readonly Value[]>('a list', definedItemsOf),
  /** A list or a tuple, and neither text nor a dictionary. */
  sequence: kind<readonly Value[]>('a list', (value) => listItems(value) && definedItemsOf(value)),
  dict: kind<Dict>('a dictionary', (value) => (value instanceof Dict ? value : undefined)),

  choice<const C extends string>(choices: readonly C[], fallback?: NoInfer<C>): Arg<C> {
    return kind(`one of ${choices.join(', ')}`, (value) => choices.find((choice) => choice === value))(fallback);
  },
  /** It may be left out, or be `none`. */
  optional<T>(inner: Arg<T>): Arg<T | undefined> {
    const absent = { value: undefined };
    return { ...inner, fallback: absent, read: (value) => (value === null ? absent : inner.read(value)) };
  },
  /** It may be left out, and `none` is a value like any other. */
  omittable: <T>(inner: Arg<T>): Arg<T | undefined> => ({ ...inner, fallback: { value: undefined } }),
  maybeUndefined: (fallback?: Value): Arg<Value> => ({ ...any(fallback), takesUndefined: true }),
  rest<T>(inner: Arg<T>): Arg<T[]> {
    const read = (values: Value) => ({
      value: (itemsOf(values) ?? []).map((one) => convert(inner, one, 'an argument')),
    });
    return { expects: inner.expects, read, gathers: 'positional', takesUndefined: inner.takesUndefined ?? false };
  },
  keywords(): Arg<ReadonlyMap<string, Value>> {
    const entries = (dict: Value) => (dict instanceof Dict ? [...dict] : []);
    const read = (dict: Value) => ({
      value: new Map<string, Value>(entries(dict).map(([key, item]) => [toText(key), item])),
    });
    return { expects: 'a value', read, gathers: 'keywords' };
  },
};

export function convert<T>(declared: Arg<T>, value: Value, what: string): T {
  if (value instanceof Undefined && !declared.takesUndefined) throw value.toError();
  const converted = declared.read(value);
  if (converted !== undefined) return converted.value;
  const found = declared.expects.startsWith('one of') ? repr(value) : typeName(value);
  throw wrongType(value, `${what} must be ${declared.expects}, not ${found}`);
}

/** Matches a call's arguments to the declared ones, as Python does. */
export function bind<A extends Args>(declared: A, { positional, keywords }: Arguments): ArgValues<A> {
  const values: Record<string, unknown> = {};
  let taken = 0;
  let open = false;
  for (const [name, parameter] of Object.entries(declared)) {
    let value: Value | undefined;
    if (parameter.gathers === 'positional') [value, taken] = [positional.slice(taken), positional.length];
    else if (parameter.gathers === 'keywords') [value, open] = [new Dict(undeclared(declared, keywords)), true];
    else if (taken >= positional.length) value = keywords.get(name);
    else if (keywords.has(name)) throw badCall(`the argument '${name}' is given twice`);
    else value = positional[taken++];
    if (value === undefined && parameter.fallback === undefined) throw badCall(`the argument '${name}' is required`);
    values[name] = value === undefined ? parameter.fallback?.value : convert(parameter, value, `'${name}'`);
  }
  if (taken < positional.length)
    throw badCall(`it takes at most ${taken} arguments, but ${positional.length} were given`);
  const [unknown] = open || keywords.size === 0 ? [] : undeclared(declared, keywords);
  if (unknown) throw badCall(`it has no argument '${unknown[0]}'`, didYouMean(unknown[0], Object.keys(declared)));
  return values as ArgValues<A>;
}

export function undeclared(declared: Args, keywords: Arguments['keywords']): [string, Value][] {
  return [...keywords].filter(([name]) => !Object.hasOwn(declared, name) || declared[name]?.gathers !== undefined);
}

function badCall(reason: string, hint?: string): ValueError {
  return new ValueError('bad-argument', reason, { hint });
}

/** The failure of a filter, test, lookup or method, which Ansible raises only where the result is used. */
export class CallError extends ValueError {}

/** Handles a failed call: returns the undefined value that caused it, or throws an error that names what was called. */
export function failureOf(called: string, error: unknown): Undefined {
  if (error instanceof UndefinedError) return error.missing;
  if (!(error instanceof ValueError)) throw error;
  const reason = /[.?]$/.test(error.message) ? error.message : `${error.message}.`;
  throw new CallError(error.code, `The ${called} failed: ${reason}`, { hint: error.hint });
}
