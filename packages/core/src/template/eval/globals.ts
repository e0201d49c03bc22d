import { ValueError } from '../../errors/index.js';
import { Dict, OMIT, toText, Undefined, type Value } from '../../values/index.js';
import { lookupFunction } from '../lookups/invoke.js';
import { clockAt } from '../python/dates.js';
import { DICT_METHODS } from '../python/dict-methods.js';
import { defineFunction } from '../python/methods.js';
import { Attributes, Callable } from '../python/objects.js';
import { entriesOf, range, WideRange } from '../python/sequences.js';
import { strftime } from '../python/strftime.js';
import { arg } from '../signature.js';

const WIDE_RANGE = 100_000;
const ranges = new WeakSet<Value[]>();

/** A range is an ordinary list here, but Ansible no longer lets one be a result. */
export function isRange(value: Value): boolean {
  return Array.isArray(value) && ranges.has(value);
}

const DICT_ARGUMENTS = { sources: arg.rest(arg.any()), entries: arg.keywords() };

const makeDict = defineFunction(
  'dict',
  DICT_ARGUMENTS,
  ({ sources, entries }) => new Dict([...sources.flatMap(entriesOf), ...entries]),
);

class DictType extends Callable {
  override attribute(name: string): Value | undefined {
    return name === 'fromkeys' ? DICT_METHODS.get(name)?.(new Dict(), name) : undefined;
  }
}

/** The global names, which a variable of the same name hides. */
export const GLOBALS: ReadonlyMap<string, Value> = new Map<string, Value>(
  Object.entries({
    omit: OMIT,
    lookup: lookupFunction('lookup'),
    query: lookupFunction('query'),
    q: lookupFunction('query'),

    range: defineFunction(
      'range',
      { a: arg.int(), b: arg.omittable(arg.int()), step: arg.int(1) },
      ({ a, b, step }) => {
        const [start, stop] = b === undefined ? [0, a] : [a, b];
        if (step !== 0 && (stop - start) / step > WIDE_RANGE) return new WideRange(start, stop, step);
        const numbers = range(start, stop, step);
        ranges.add(numbers);
        return numbers;
      },
    ),

    dict: new DictType(makeDict.call),

    namespace: defineFunction('namespace', DICT_ARGUMENTS, ({ sources, entries }) => {
      const given = sources.flatMap(entriesOf).map(([key, value]) => [toText(key), value] as const);
      return new Attributes('Namespace', new Map([...given, ...entries]));
    }),

    now: defineFunction('now', { utc: arg.bool(false), fmt: arg.optional(arg.str()) }, ({ utc, fmt }, context) => {
      const now = clockAt(context.once('now', Date.now), { utc });
      return fmt ? strftime(fmt, now) : now;
    }),

    undef: defineFunction('undef', { hint: arg.maybeUndefined(null) }, ({ hint }) =>
      hint instanceof Undefined ? hint : new Undefined(toText(hint ?? 'Mandatory variable has not been overridden')),
    ),

    joiner: defineFunction('joiner', { sep: arg.any(', ') }, ({ sep }) => {
      let calls = 0;
      return new Callable(() => (calls++ === 0 ? '' : sep));
    }),

    cycler: defineFunction('cycler', { items: arg.rest(arg.any()) }, ({ items }) => cycler(items)),

    lipsum: new Callable(() => {
      throw new ValueError('not-implemented', "The function 'lipsum' is not implemented.");
    }),
  }),
);

function cycler(items: readonly Value[]): Attributes {
  if (items.length === 0) throw new ValueError('bad-argument', 'it needs at least one item');
  const members = new Map<string, Value>([['current', items[0] ?? null]]);
  let position = 0;
  const moveTo = (next: number): Value => {
    const left = items[position] ?? null;
    position = next % items.length;
    members.set('current', items[position] ?? null);
    return left;
  };
  members.set('next', new Callable(() => moveTo(position + 1)));
  members.set(
    'reset',
    new Callable(() => {
      moveTo(0);
      return null;
    }),
  );
  return new Attributes('Cycler', members);
}
