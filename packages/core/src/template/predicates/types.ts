import { Dict, Float, isInt, magnitude, type Value } from '../../values/index.js';
import { arg, defineTest } from '../define.js';
import { Callable, isDefined, Markup } from '../python/objects.js';
import { listItems } from '../python/sequences.js';

const isIterable = (value: Value): boolean =>
  typeof value === 'string' || value instanceof Dict || value instanceof Uint8Array || listItems(value) !== undefined;

const TYPES: Record<string, (value: Value) => boolean> = {
  none: (value) => value === null,
  true: (value) => value === true,
  false: (value) => value === false,
  boolean: (value) => typeof value === 'boolean',
  integer: isInt,
  float: (value) => value instanceof Float,
  number: (value) => magnitude(value) !== undefined,
  string: (value) => typeof value === 'string',
  mapping: (value) => value instanceof Dict,
  sequence: isIterable,
  iterable: isIterable,
  callable: (value) => value instanceof Callable,
};

export const typeTests = Object.entries(TYPES).map(([name, apply]) =>
  defineTest({
    name: `ansible.builtin.${name}`,
    input: arg.any(),
    legacyResultForUndefined: name === 'iterable' ? undefined : name === 'callable',
    apply,
  }),
);

export const definedness = Object.entries({ defined: true, undefined: false }).map(([name, wanted]) =>
  defineTest({
    name: `ansible.builtin.${name}`,
    input: arg.maybeUndefined(),
    apply: (value) => isDefined(value) === wanted,
  }),
);

export const escaped = defineTest({
  name: 'ansible.builtin.escaped',
  input: arg.any(),
  seesMarkup: true,
  apply: (value) => value instanceof Markup,
});

export const nan = defineTest({
  name: 'ansible.builtin.nan',
  aliases: ['isnan'],
  input: arg.any(),
  apply: (value) => value instanceof Float && Number.isNaN(value.value),
});

export const pluginTests = (['filter', 'test'] as const).map((kind) =>
  defineTest({
    name: `ansible.builtin.${kind}`,
    input: arg.str(),
    apply: (name, _, { plugins }) => plugins[`${kind}s`].find(name) !== undefined,
  }),
);

export const vaultEncrypted = defineTest({
  name: 'ansible.builtin.vault_encrypted',
  input: arg.any(),
  apply: (value, _, context) => typeof value === 'string' && context.isFromVault(value),
});
