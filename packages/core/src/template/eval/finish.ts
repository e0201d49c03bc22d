import { TemplateError } from '../../errors/index.js';
import { decodeLossless } from '../../text/index.js';
import { Dict, OMIT, TemplateObject, Tuple, typeName, Undefined, type Value } from '../../values/index.js';
import { Callable, NamedTuple } from '../python/objects.js';
import { listItems } from '../python/sequences.js';
import { withVaultsOf } from './kept-vaults.js';
import { isPlain, isPlainKey } from './lazy.js';

/** Chooses the replacement, in a result, for a value that is not data. */
export type Substitute = (value: Undefined | TemplateObject) => Value;

/**
 * A value as it leaves a template: tuples become lists, bytes become text, and `omit` is dropped from containers.
 * A container that is printed `inText` keeps its bytes, and the groups of `groupby`, as Python writes them.
 */
export function finish(value: Value, substitute: Substitute = refuse, { inText = false } = {}): Value {
  if (value instanceof Undefined) return substitute(value);
  if (value instanceof TemplateObject) return value.toData() ?? substitute(value);
  if (value instanceof Uint8Array) return inText ? value : decodeLossless(Buffer.from(value));
  if (value instanceof Dict)
    return isPlain(value) ? value : finishDict(value, (item) => finish(item, substitute, { inText }));
  const items = listItems(value);
  if (items === undefined || isPlain(value)) return value;
  const finished = items.filter((item) => item !== OMIT).map((item) => finish(item, substitute, { inText }));
  if (inText && value instanceof NamedTuple) return new Tuple(finished);
  return withVaultsOf([items], finished);
}

function finishDict(dict: Dict, finishItem: (item: Value) => Value): Dict {
  const finished = new Dict();
  for (const [key, item] of dict) {
    if (item !== OMIT) finished.set(finishKey(key), finishItem(item));
  }
  return withVaultsOf([dict], finished);
}

/** A result's keys must be printable, and storable as JSON. */
function finishKey(key: Value): Value {
  if (isPlainKey(key)) return key;
  if (key instanceof Uint8Array) return decodeLossless(Buffer.from(key));
  throw new TemplateError(
    'not-data',
    `A value of type '${typeName(key)}' cannot be a key in the result of a template.`,
  );
}

export function refuse(value: Undefined | TemplateObject): never {
  if (value instanceof Undefined) throw value.toError();
  const hint =
    value instanceof Callable ? "Call it with (), or write ['name'] for a key named like a method." : undefined;
  throw new TemplateError('not-data', `A value of type '${value.typeName}' cannot be the result of a template.`, {
    hint,
  });
}
