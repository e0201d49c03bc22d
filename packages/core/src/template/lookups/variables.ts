import { didYouMean, ValueError } from '../../errors/index.js';
import { regex, toText, Undefined } from '../../values/index.js';
import { arg, defineLookup } from '../define.js';
import { flatten } from '../python/sequences.js';

export const vars = defineLookup({
  name: 'ansible.builtin.vars',
  term: arg.str(),
  options: { default: arg.optional(arg.maybeUndefined()) },
  run: (names, options, context) =>
    names.map((name) => {
      const value = context.variable(name);
      if (value !== undefined && !(value instanceof Undefined)) return value;
      if (options.default !== undefined) return options.default;
      const hint = (): string | undefined => didYouMean(name, context.variableNames());
      return value ?? new Undefined(`No variable named '${name}' was found.`, { hint });
    }),
});

export const varnames = defineLookup({
  name: 'ansible.builtin.varnames',
  term: arg.str(),
  run: (patterns, _, context) =>
    patterns.flatMap((pattern) => {
      const expression = regex(pattern);
      return context.definedNames((name) => expression.search(name) !== undefined);
    }),
});

export const env = defineLookup({
  name: 'ansible.builtin.env',
  term: arg.str(),
  options: { default: arg.maybeUndefined('') },
  run: (terms, options, { environment, onRead }) =>
    terms.map((term) => {
      const [name = ''] = term.trim().split(/\s/);
      onRead?.('env', name);
      return (Object.hasOwn(environment.env, name) ? environment.env[name] : undefined) ?? options.default;
    }),
});

export const inventoryHostnames = defineLookup({
  name: 'ansible.builtin.inventory_hostnames',
  term: arg.any(),
  run: (patterns, _, { environment }) => [...environment.matchHosts(flatten(patterns).map(toText).join(','))],
});

export const config = defineLookup({
  name: 'ansible.builtin.config',
  term: arg.str(),
  options: {
    on_missing: arg.choice(['error', 'warn', 'skip'], 'error'),
    plugin_type: arg.optional(arg.str()),
    plugin_name: arg.optional(arg.str()),
    show_origin: arg.flag(false),
  },
  run(names, { on_missing, plugin_type, plugin_name, show_origin }, context) {
    if (plugin_type || plugin_name || show_origin) {
      throw new ValueError('not-implemented', "'plugin_type', 'plugin_name' and 'show_origin' are not implemented");
    }
    return names.flatMap((name) => {
      const value = context.environment.setting(name);
      if (value !== undefined) return [value];
      if (on_missing === 'error') throw new ValueError('unknown-setting', `there is no setting named '${name}'`);
      if (on_missing === 'warn') context.warn(`There is no setting named '${name}'.`);
      return [];
    });
  },
});
