import { parseKeyValues } from '../../ansible-syntax/index.js';
import type { Value } from '../../values/index.js';
import { type Args, type ArgValues, bind } from '../signature.js';

/** Reads a term such as `port section=db file=app.ini`. Its options override those of the call. */
export function withInlineOptions<A extends Args>(
  term: string,
  declared: A,
  ofCall: ArgValues<A>,
  { anyKey = true } = {},
): { subject: string; options: ArgValues<A> } {
  const { pairs, rest } = parseKeyValues(term, (key) => anyKey || Object.hasOwn(declared, key));
  const inline: Record<string, unknown> = bind(declared, { positional: [], keywords: new Map<string, Value>(pairs) });
  const given = Object.fromEntries(Array.from(pairs.keys(), (name) => [name, inline[name]]));
  return { subject: rest.trim(), options: { ...ofCall, ...given } };
}
