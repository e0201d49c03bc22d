import { didYouMean } from '../errors/index.js';
import { Dict, repr, Undefined, UndefinedError, type Value } from '../values/index.js';
import type { Arguments, CallContext } from './call.js';
import { withoutMarkup } from './python/objects.js';
import { listItems } from './python/sequences.js';
import { type Arg, type Args, type ArgValues, bind, convert, failureOf, undeclared } from './signature.js';

export { arg } from './signature.js';

const TYPE_OF_UNDEFINED =
  "The type of an undefined value is tested, which Ansible 2.19 and later refuse. Test 'is defined' first.";

export interface Named {
  /** The full name. Its last part is the short name. */
  readonly name: string;
  /** Other names: full ones, or short ones in the same collection. */
  readonly aliases?: readonly string[];
}

/** A filter, or a test, whose result is a boolean. */
export interface Filter extends Named {
  apply(input: Value, args: Arguments, context: CallContext): Value;
}

export interface Lookup extends Named {
  run(terms: readonly Value[], options: Arguments['keywords'], context: CallContext): Value[] | Undefined;
}

interface FilterDefinition<I, A extends Args, R> extends Named {
  readonly input: Arg<I>;
  readonly args?: A;
  /** True if the filter accepts `Markup` input. Other filters get it as a string. */
  readonly seesMarkup?: boolean;
  /** What Ansible returned for an undefined input before 2.19, if that was not an error. */
  readonly legacyResultForUndefined?: R;
  apply(input: I, args: ArgValues<A>, context: CallContext): R;
}

interface LookupDefinition<T, A extends Args, R> extends Named {
  readonly term: Arg<T>;
  readonly options?: A;
  run(terms: T[], options: ArgValues<A>, context: CallContext): R;
}

export function shortName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** Binding, type errors and undefined input are handled here, so that `apply` is a plain function. */
export function defineFilter<I, A extends Args>(definition: FilterDefinition<I, A, Value>): Filter {
  return withInput('filter', definition);
}

export function defineTest<I, A extends Args>(definition: FilterDefinition<I, A, boolean>): Filter {
  return withInput('test', definition);
}

function withInput<I, A extends Args>(kind: string, definition: FilterDefinition<I, A, Value>): Filter {
  const { name, aliases = [], input, args = {} as A, seesMarkup, legacyResultForUndefined: older, apply } = definition;
  return {
    name,
    aliases,
    apply(value, given, context) {
      if (value instanceof Undefined && !input.takesUndefined)
        return older !== undefined && context.usesLegacyRules(TYPE_OF_UNDEFINED) ? older : value;
      try {
        return apply(
          convert(input, seesMarkup ? value : withoutMarkup(value), 'its input'),
          bind(args, given),
          context,
        );
      } catch (error) {
        return failureOf(`${kind} '${shortName(name)}'`, error);
      }
    },
  };
}

/** Wraps an external filter so that it never receives lazy or undefined values. */
export function withFinishedData(filter: Filter): Filter {
  return {
    ...filter,
    apply(input, { positional, keywords }, context) {
      try {
        const named = new Map<string, Value>(Array.from(keywords, ([name, value]) => [name, context.finish(value)]));
        const args = { positional: positional.map((value) => context.finish(value)), keywords: named };
        return filter.apply(context.finish(input), args, context);
      } catch (error) {
        if (error instanceof UndefinedError) return error.missing;
        throw error;
      }
    },
  };
}

export function defineLookup<T, A extends Args>(definition: LookupDefinition<T, A, Value[]>): Lookup {
  const { name, aliases = [], term, options = {} as A, run } = definition;
  return {
    name,
    aliases,
    run(terms, keywords, context) {
      try {
        const known = withoutUnknown(shortName(name), options, keywords, context);
        const converted = terms.map((value) => convert(term, value, 'a term'));
        return run(converted, bind(options, { positional: [], keywords: known }), context);
      } catch (error) {
        return failureOf(`lookup '${shortName(name)}'`, error);
      }
    },
  };
}

/** Defines a lookup that runs a program or uses the network. It receives plain data, and runs once for each call. */
export function defineAsyncLookup<T, A extends Args>(definition: LookupDefinition<T, A, Promise<Value[]>>): Lookup {
  const lookup = (key: string): Lookup =>
    defineLookup({
      ...definition,
      run: (terms, options, context) => context.wait(key, () => definition.run(terms, options, context)),
    });
  return {
    name: definition.name,
    aliases: definition.aliases ?? [],
    run(terms, keywords, context) {
      try {
        const finished = listItems(context.finish([...terms])) ?? [];
        const options = new Map<string, Value>(Array.from(keywords, ([name, value]) => [name, context.finish(value)]));
        return lookup(repr([definition.name, [...finished], new Dict(options)])).run(finished, options, context);
      } catch (error) {
        if (error instanceof UndefinedError) return error.missing;
        throw error;
      }
    },
  };
}

/** Ansible runs a lookup whatever options it is given, so an unknown one is only a warning. */
function withoutUnknown(name: string, options: Args, keywords: Arguments['keywords'], context: CallContext) {
  const known = new Map(keywords);
  for (const [option] of undeclared(options, keywords)) {
    context.warn(
      `The lookup '${name}' has no option '${option}'. ${didYouMean(option, Object.keys(options)) ?? ''}`.trim(),
    );
    known.delete(option);
  }
  return known;
}

/** A heavy library, imported when a template first needs it. */
export function lazyLibrary<T>(name: string, load: () => Promise<T>): (context: CallContext) => T {
  let library: T | undefined;
  return (context) =>
    library ??
    context.wait(`import ${name}`, async () => {
      library = await load();
      return library;
    });
}
