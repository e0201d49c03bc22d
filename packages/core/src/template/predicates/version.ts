import { ValueError } from '../../errors/index.js';
import {
  compare,
  isTruthy,
  looseVersion,
  pep440Version,
  semanticVersion,
  strictVersion,
  toText,
} from '../../values/index.js';
import { arg, defineTest } from '../define.js';
import { COMPARISONS } from '../python/operators.js';

const SCHEMES = {
  loose: looseVersion,
  strict: strictVersion,
  semver: semanticVersion,
  semantic: semanticVersion,
  pep440: pep440Version,
};
const SPELLINGS = { '==': ['=', 'eq'], '!=': ['<>', 'ne'], '<': ['lt'], '<=': ['le'], '>': ['gt'], '>=': ['ge'] };
const OPERATORS = new Map(
  (['==', '!=', '<', '<=', '>', '>='] as const).flatMap((operator) =>
    [operator, ...SPELLINGS[operator]].map((spelling) => [spelling, COMPARISONS[operator]] as const),
  ),
);

export const version = defineTest({
  name: 'ansible.builtin.version',
  aliases: ['version_compare'],
  input: arg.any(),
  args: {
    version: arg.any(),
    operator: arg.choice([...OPERATORS.keys()], 'eq'),
    strict: arg.optional(arg.bool()),
    version_type: arg.optional(arg.choice(['loose', 'strict', 'semver', 'semantic', 'pep440'])),
  },
  apply(value, { version: other, operator, strict, version_type }) {
    if (strict !== undefined && version_type !== undefined) {
      throw new ValueError('bad-argument', "'strict' and 'version_type' cannot be given together");
    }
    if (!isTruthy(value) || !isTruthy(other)) throw new ValueError('bad-version', 'a version cannot be empty');
    const parse = SCHEMES[version_type ?? (strict ? 'strict' : 'loose')];
    const order = compare(parse(toText(value)), parse(toText(other)));
    return OPERATORS.get(operator)?.(order, 0) === true;
  },
});
