import { isTruthy, regex, toText, type Value } from '../../values/index.js';
import { arg, defineTest } from '../define.js';
import { isLower, isUpper } from '../python/string-methods.js';
import { splitUrl } from '../python/urls.js';

const PATTERN = { pattern: arg.str(''), ignorecase: arg.bool(false), multiline: arg.bool(false) };

export const cases = Object.entries({ lower: isLower, upper: isUpper }).map(([name, apply]) =>
  defineTest({ name: `ansible.builtin.${name}`, input: arg.text(), apply }),
);

export const matchers = (['match', 'search'] as const).map((method) =>
  defineTest({
    name: `ansible.builtin.${method}`,
    input: arg.text(),
    args: PATTERN,
    apply: (text, { pattern, ignorecase, multiline }) =>
      regex(pattern, { ignoreCase: ignorecase, multiline })[method](text) !== undefined,
  }),
);

export const regexTest = defineTest({
  name: 'ansible.builtin.regex',
  input: arg.text(),
  args: { ...PATTERN, match_type: arg.choice(['search', 'match', 'fullmatch'], 'search') },
  apply(text, { pattern, ignorecase, multiline, match_type }) {
    const compiled = regex(pattern, { ignoreCase: ignorecase, multiline });
    return compiled[match_type === 'fullmatch' ? 'fullMatch' : match_type](text) !== undefined;
  },
});

const SCHEMES = { schemes: arg.optional(arg.list()) };

function hasScheme(text: string, schemes: readonly Value[] | undefined): boolean {
  const { scheme } = splitUrl(text);
  return schemes === undefined || schemes.length === 0 || schemes.includes(scheme);
}

export const uri = defineTest({
  name: 'ansible.builtin.uri',
  input: arg.any(),
  args: SCHEMES,
  apply: (value, { schemes }) => (typeof value === 'string' || !isTruthy(value)) && hasScheme(toText(value), schemes),
});

export const url = defineTest({
  name: 'ansible.builtin.url',
  input: arg.text(),
  args: SCHEMES,
  apply(text, { schemes }) {
    const { scheme, netloc } = splitUrl(text);
    return hasScheme(text, schemes) && (netloc !== '' || scheme === 'file');
  },
});

export const urn = defineTest({
  name: 'ansible.builtin.urn',
  input: arg.text(),
  apply: (text) => hasScheme(text, ['urn']),
});
