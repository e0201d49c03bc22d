// `groups.web | sort` is the same for every host, and computing it for each would take time quadratic in their number.
import type { Value } from '../../values/index.js';
import type { Arguments } from '../call.js';
import { isPlain, isPlainVariable } from './lazy.js';

/** Their result depends on nothing but their input and arguments. */
const PURE_FILTER = /^ansible\.builtin\.(?:sort|unique|join|list|min|max|reverse)$/;
const SELECTING_FILTER = /^ansible\.builtin\.(?:select|reject)$/;
const PURE_TESTS: readonly Value[] = ['match', 'search', 'regex'];
const LEAST_LENGTH = 32;

/** The last result of one filter call in a template. It is reused while the input is the very same long list. */
export class RepeatedFilter {
  #last: { readonly input: Value; readonly args: readonly Value[]; readonly result: Value } | undefined;

  apply(name: string, input: Value, { positional, keywords }: Arguments, compute: () => Value): Value {
    if (!Array.isArray(input) || input.length < LEAST_LENGTH || !isPlainVariable(input)) return compute();
    const isPure =
      PURE_FILTER.test(name) || (SELECTING_FILTER.test(name) && PURE_TESTS.includes(positional[0] ?? null));
    const args = [...positional, ...[...keywords].flat()];
    if (!isPure || args.some((arg) => typeof arg === 'object')) return compute();
    const last = this.#last;
    if (last?.input === input && last.args.length === args.length && last.args.every((arg, at) => arg === args[at]))
      return last.result;
    const result = compute();
    if (isPlain(result, { remember: true })) this.#last = { input, args, result };
    return result;
  }
}
