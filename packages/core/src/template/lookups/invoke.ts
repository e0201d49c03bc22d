import { TsibleError } from '../../errors/index.js';
import { Undefined, type Value } from '../../values/index.js';
import type { Arguments, CallContext } from '../call.js';
import type { Lookup } from '../define.js';
import { privateCopy } from '../eval/lazy.js';
import { Callable } from '../python/objects.js';
import { arg, convert } from '../signature.js';

const ERROR_MODES = arg.choice(['strict', 'warn', 'ignore']);

/** `query` gives the list of results. `lookup` gives a lone result as it is, and joins texts with commas. */
export function lookupFunction(style: 'lookup' | 'query'): Callable {
  return new Callable(({ positional: [name = null, ...terms], keywords }, context) => {
    const options = new Map(keywords);
    const wantsList = convert(arg.bool(), options.get('wantlist') ?? false, "'wantlist'") || style === 'query';
    const errors = convert(ERROR_MODES, options.get('errors') ?? 'strict', "'errors'");
    for (const own of ['wantlist', 'errors', 'allow_unsafe']) options.delete(own);
    const results = runLookup(
      convert(arg.str(), name, 'The name of a lookup'),
      { positional: terms, keywords: options },
      errors,
      context,
    );
    if (results === undefined) return wantsList ? [] : null;
    // Results may be memoized or belong to a variable, and the template may mutate them, so it gets a copy.
    return privateCopy(wantsList || results instanceof Undefined ? results : joined(results));
  });
}

function runLookup(
  name: string,
  args: Arguments,
  errors: string,
  context: CallContext,
): Value[] | Undefined | undefined {
  const lookup = lookupNamed(name, context);
  try {
    return lookup.run(args.positional, args.keywords, context);
  } catch (error) {
    // An unknown lookup is always an error, but that is found out only when the lookup is called.
    if (errors === 'strict' || !(error instanceof TsibleError) || error.code === 'unknown-lookup') throw error;
    if (errors === 'warn') context.warn(error.message);
    return undefined;
  }
}

function joined(results: Value[]): Value {
  if (results.length === 1) return results[0] ?? null;
  return results.length > 0 && results.every((result) => typeof result === 'string') ? results.join(',') : results;
}

const WITHOUT_EFFECT =
  /^ansible\.builtin\.(?:dict|env|file|fileglob|first_found|indexed_items|items|list|nested|sequence|subelements|together|vars)$/;

export function lookupNamed(name: string, { plugins, environment }: CallContext): Lookup {
  const lookup = plugins.lookups.require(name);
  if (!environment.isInert || WITHOUT_EFFECT.test(lookup.name)) return lookup;
  throw new TsibleError('not-yet-known', `What the lookup '${name}' gives is known only in a run.`);
}
