import type { Value } from '../../values/index.js';
import type { CallContext } from '../call.js';
import { type Args, type ArgValues, bind, failureOf } from '../signature.js';
import { Callable } from './objects.js';

/** An unbound method. */
export type Method<S> = (self: S, name: string) => Callable;

export function defineMethod<S, A extends Args>(
  args: A,
  apply: (self: S, args: ArgValues<A>, context: CallContext) => Value,
): Method<S> {
  return (self, name) => defineFunction(name, args, (values, context) => apply(self, values, context));
}

export function methodTable<S>(methods: Readonly<Record<string, Method<S>>>): ReadonlyMap<string, Method<S>> {
  return new Map(Object.entries(methods));
}

/** Defines a method that mutates its list or dict, and returns `none`. */
export function defineMutator<S, A extends Args>(args: A, apply: (self: S, args: ArgValues<A>) => unknown): Method<S> {
  return defineMethod(args, (self: S, values, context) => {
    context.beforeMutation();
    apply(self, values);
    return null;
  });
}

export function defineFunction<A extends Args>(
  name: string,
  args: A,
  apply: (args: ArgValues<A>, context: CallContext) => Value,
): Callable {
  return new Callable((given, context) => {
    try {
      return apply(bind(args, given), context);
    } catch (error) {
      return failureOf(`call of '${name}'`, error);
    }
  });
}
