// Filters that apply another filter, or a test, to each item.
import { ValueError } from '../../errors/index.js';
import { isTruthy, type Value } from '../../values/index.js';
import type { Arguments, CallContext } from '../call.js';
import { arg, defineFilter, type Filter } from '../define.js';
import type { PluginTable } from '../plugins.js';
import { withoutMarkup } from '../python/objects.js';
import { iterate } from '../python/sequences.js';
import { bind, convert } from '../signature.js';
import { attributeGetter, type Getter } from './keys.js';

const FORWARDED = { positional: arg.rest(arg.any()), keywords: arg.keywords() };
const BY_ATTRIBUTE = { attribute: arg.any(), default: arg.optional(arg.any()) };

export const map = defineFilter({
  name: 'ansible.builtin.map',
  input: arg.any(),
  args: FORWARDED,
  apply(value, args, context) {
    if (!isTruthy(value)) return [];
    if (args.positional.length > 0) return iterate(value).map(applying(context.plugins.filters, args, context));
    const { attribute, default: fallback } = bind(BY_ATTRIBUTE, args);
    return iterate(value).map(attributeGetter(attribute, fallback));
  },
});

export const selectors = [
  selector('select', { keeps: true, byAttribute: false }),
  selector('reject', { keeps: false, byAttribute: false }),
  selector('selectattr', { keeps: true, byAttribute: true }),
  selector('rejectattr', { keeps: false, byAttribute: true }),
];

function selector(name: string, { keeps, byAttribute }: { keeps: boolean; byAttribute: boolean }): Filter {
  return defineFilter({
    name: `ansible.builtin.${name}`,
    input: arg.any(),
    args: FORWARDED,
    apply(value, { positional, keywords }, context) {
      if (!isTruthy(value)) return [];
      if (byAttribute && positional.length === 0)
        throw new ValueError('bad-argument', 'it needs the name of an attribute');
      const subject = attributeGetter(byAttribute ? positional[0] : undefined);
      const rest = { positional: positional.slice(byAttribute ? 1 : 0), keywords };
      const test: Getter =
        rest.positional.length === 0 ? (item) => item : applying(context.plugins.tests, rest, context);
      return iterate(value).filter((item) => isTruthy(test(subject(item))) === keeps);
    },
  });
}

/** The first argument names the plugin, and the others are its own. */
function applying(table: PluginTable<Filter>, { positional, keywords }: Arguments, context: CallContext): Getter {
  const plugin = table.require(convert(arg.str(), positional[0] ?? null, `the name of the ${table.kind}`));
  const args = { positional: positional.slice(1), keywords };
  return (item): Value => withoutMarkup(plugin.apply(item, args, context));
}
