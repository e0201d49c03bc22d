import { regex } from '../../values/index.js';
import { arg, defineTest } from '../define.js';
import { isLower, isUpper } from '../python/string-methods.js';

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
