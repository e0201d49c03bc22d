import { ValueError } from '../../errors/index.js';
import { Dict, isTruthy, toText, toYaml, type Value, type YamlStyle, yamlMembers } from '../../values/index.js';
import type { CallContext } from '../call.js';
import { arg, defineFilter, type Filter } from '../define.js';
import { withVaultsKept } from '../eval/kept-vaults.js';
import { isWrittenInTemplate } from '../eval/lazy.js';
import { encodeText } from '../python/codecs.js';

export const toYamlFilters = [
  writer('to_yaml', { indent: 2, flow: null }),
  writer('to_nice_yaml', { indent: 4, flow: false }),
];

function writer(name: string, defaults: { indent: number; flow: Value }): Filter {
  return defineFilter({
    name: `ansible.builtin.${name}`,
    input: arg.any(),
    args: {
      indent: arg.optional(arg.number()),
      width: arg.optional(arg.number()),
      sort_keys: arg.bool(true),
      default_flow_style: arg.any(defaults.flow),
      default_style: arg.optional(arg.choice(['', "'", '"', '|', '>'])),
      allow_unicode: arg.bool(true),
      explicit_start: arg.bool(false),
      explicit_end: arg.bool(false),
      canonical: arg.bool(false),
      line_break: arg.optional(arg.str()),
      version: arg.optional(arg.list()),
      encoding: arg.optional(arg.str()),
    },
    apply(input, args, context) {
      const value = withVaultsKept(input, (text) => {
        if (context.mayBeFromVault(text))
          context.warn(`${name} writes a !vault value in the clear, where Ansible may keep it encrypted.`);
      });
      const lineBreak = args.line_break === '\r' || args.line_break === '\r\n' ? args.line_break : '\n';
      const style: YamlStyle = {
        indent: Math.trunc(Number(args.indent ?? defaults.indent)),
        width: Math.trunc(Number(args.width ?? 80)),
        sortKeys: args.sort_keys,
        defaultFlowStyle: args.default_flow_style === null ? undefined : isTruthy(args.default_flow_style),
        defaultStyle: args.default_style,
        allowUnicode: args.allow_unicode,
        explicitStart: args.explicit_start || args.version !== undefined,
        explicitEnd: args.explicit_end,
        canonical: args.canonical,
        lineBreak,
      };
      const directive = args.version === undefined ? '' : `%YAML ${args.version.map(toText).join('.')}${lineBreak}`;
      const text = directive + toYaml(value, { ...style, anchored: anchoredIn(value, style, context) });
      return args.encoding === undefined ? text : encodeText(text, args.encoding);
    },
  });
}

/**
 * Ansible writes an alias where one template uses the same variable twice (filters/yaml-anchors). Here different
 * variables can share objects too, so the render must copy variables to tell the two cases apart.
 */
function anchoredIn(root: Value, style: YamlStyle, context: CallContext): Value[] {
  const [seen, repeated] = [new Set<Value>(), new Set<Value>()];
  const visit = (value: Value): void => {
    const counts = (value instanceof Dict || Array.isArray(value)) && !isWrittenInTemplate(value);
    if (seen.has(value)) repeated.add(value);
    else {
      if (counts) seen.add(value);
      yamlMembers(value, style)?.forEach(visit);
    }
  };
  visit(root);
  if (repeated.size > 0) context.beforeMutation();
  return [...repeated];
}

export const fromYaml = defineFilter({
  name: 'ansible.builtin.from_yaml',
  input: arg.any(),
  apply(text, _, { environment }) {
    if (typeof text !== 'string') return text;
    const [document = null, ...others] = environment.parseYaml(text);
    if (others.length === 0) return document;
    throw new ValueError('several-documents', 'the text holds several documents', { hint: 'Use from_yaml_all.' });
  },
});

export const fromYamlAll = defineFilter({
  name: 'ansible.builtin.from_yaml_all',
  input: arg.any(),
  apply: (text, _, { environment }) => (typeof text === 'string' ? environment.parseYaml(text) : (text ?? [])),
});
