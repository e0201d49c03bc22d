import { ValueError } from '../../errors/index.js';
import { Dict, repr, Tuple, type Value } from '../../values/index.js';
import { arg } from '../signature.js';
import { defineMethod, defineMutator, type Method, methodTable } from './methods.js';
import { Callable } from './objects.js';
import { entriesOf, pairsOf } from './sequences.js';

const keys: Method<Dict> = defineMethod({}, (dict) => dict.keys());
const values: Method<Dict> = defineMethod({}, (dict) => dict.values());
const items: Method<Dict> = defineMethod({}, pairsOf);

export const DICT_METHODS = methodTable<Dict>({
  keys,
  values,
  items,
  get: defineMethod({ key: arg.any(), default: arg.any(null) }, (dict, args) => valueOr(dict, args.key, args.default)),
  copy: defineMethod({}, (dict) => new Dict(dict)),
  fromkeys: defineMethod(
    { keys: arg.list(), value: arg.any(null) },
    (_, args) => new Dict(args.keys.map((key) => [key, args.value])),
  ),
  update: defineMutator({ sources: arg.rest(arg.any()), entries: arg.keywords() }, (dict, { sources, entries }) => {
    for (const [key, value] of [...sources.flatMap(entriesOf), ...entries]) dict.set(key, value);
  }),
  clear: defineMutator({}, (dict) => dict.keys().map((key) => dict.delete(key))),
  setdefault: defineMethod({ key: arg.any(), default: arg.any(null) }, (dict, args, context) => {
    context.beforeMutation();
    const value = valueOr(dict, args.key, args.default);
    dict.set(args.key, value);
    return value;
  }),
  pop: defineMethod({ key: arg.any(), default: arg.omittable(arg.any()) }, (dict, args, context) => {
    context.beforeMutation();
    return take(dict, args.key, args.default);
  }),
  popitem: defineMethod({}, (dict, _, context) => {
    context.beforeMutation();
    const key = dict.keys().at(-1);
    if (key === undefined) throw new ValueError('missing-key', 'the dictionary is empty');
    return new Tuple([key, take(dict, key, undefined)]);
  }),
});

/** Methods of Python 2, and one that Ansible's sandbox now hides. A key of the same name comes first. */
export const LEGACY_DICT_METHODS = methodTable<Dict>({
  iterkeys: outdated('keys()', keys),
  itervalues: outdated('values()', values),
  iteritems: outdated('items()', items),
  has_key: outdated(
    "'in'",
    defineMethod({ key: arg.any() }, (dict, { key }) => dict.has(key)),
  ),
  __setitem__: outdated(
    'update()',
    defineMutator({ key: arg.any(), value: arg.any() }, (dict, { key, value }) => dict.set(key, value)),
  ),
});

function outdated(replacement: string, method: Method<Dict>): Method<Dict> {
  return (dict, name) =>
    new Callable((args, context) => {
      context.warn(`Ansible no longer has the method '${name}'. Use ${replacement}.`);
      return method(dict, name).call(args, context);
    });
}

export function valueOr<F>(dict: Dict, key: Value, fallback: F): Value | F {
  const value = dict.get(key);
  return value === undefined ? fallback : value;
}

function take(dict: Dict, key: Value, fallback: Value | undefined): Value {
  const value = valueOr(dict, key, fallback);
  if (value === undefined) throw new ValueError('missing-key', `the dictionary has no key ${repr(key)}`);
  dict.delete(key);
  return value;
}
