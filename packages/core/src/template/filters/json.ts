import { type JsonStyle, parseJson, toJson, type Value } from '../../values/index.js';
import { arg, defineFilter, type Filter } from '../define.js';
import { Markup } from '../python/objects.js';
import { unpack } from '../python/sequences.js';
import { convert } from '../signature.js';

export const toJsonFilters = [
  writer('to_json', { indent: null, sorted: false }),
  writer('to_nice_json', { indent: 4, sorted: true }),
];

function writer(name: string, defaults: { indent: Value; sorted: boolean }): Filter {
  return defineFilter({
    name: `ansible.builtin.${name}`,
    input: arg.any(),
    args: {
      indent: arg.any(defaults.indent),
      sort_keys: arg.bool(defaults.sorted),
      ensure_ascii: arg.bool(true),
      separators: arg.optional(arg.any()),
      allow_nan: arg.bool(true),
      skipkeys: arg.bool(false),
      profile: arg.choice(['tagless'], 'tagless'),
      // None of these three changes the text: there are no cycles, and vaulted values arrive decrypted.
      check_circular: arg.bool(true),
      vault_to_text: arg.bool(true),
      preprocess_unsafe: arg.bool(true),
    },
    apply: (value, args) =>
      toJson(value, {
        indent: indentation(args.indent),
        sortKeys: args.sort_keys,
        ensureAscii: args.ensure_ascii,
        // Ansible drops the separators given to `to_nice_json`.
        separators: args.separators === undefined || defaults.sorted ? undefined : separators(args.separators),
        allowNan: args.allow_nan,
        skipKeys: args.skipkeys,
      }),
  });
}

export const tojson = defineFilter({
  name: 'ansible.builtin.tojson',
  input: arg.any(),
  args: { indent: arg.any(null) },
  apply(value, { indent }) {
    const json = toJson(value, { indent: indentation(indent), sortKeys: 'by value' });
    return new Markup(json.replace(/[<>&']/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`));
  },
});

export const fromJson = defineFilter({
  name: 'ansible.builtin.from_json',
  input: arg.str(),
  apply: (text) => parseJson(text),
});

function indentation(indent: Value): string | undefined {
  if (indent === null || typeof indent === 'string') return indent ?? undefined;
  return ' '.repeat(Math.max(0, convert(arg.int(), indent, "'indent'")));
}

function separators(pair: Value): JsonStyle['separators'] {
  const [item = '', key = ''] = unpack(pair, 2).map((separator) => convert(arg.str(), separator, 'a separator'));
  return [item, key];
}
