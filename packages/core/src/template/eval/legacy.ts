// Forms that Ansible 2.20 refuses and earlier releases ran. Each runs, with a warning.

import { ValueError } from '../../errors/index.js';
import { isTruthy, OMIT, parseJson, parseLiteral, typeName, type Value } from '../../values/index.js';
import type { CallContext } from '../call.js';
import type { Filter } from '../define.js';
import type { Plugins } from '../plugins.js';

type Warn = (message: string) => void;

const REFUSED = 'which Ansible 2.19 and later refuse';
export const TEXT_AS_DATA = `Text is used as a list or dict, ${REFUSED}. Pass it through from_yaml.`;
export const NUMBER_AS_TEXT = `A number from a template is used as text, ${REFUSED}. Pass it through string.`;
const OMIT_AS_TEXT = `'omit' is used as text, ${REFUSED}. Test for it with '== omit'.`;

const TESTS_THAT_WERE_FILTERS = new Set(
  `failed failure succeeded success changed change skipped skip match search regex version version_compare isnan
   issubset issuperset is_dir is_file is_link exists link_exists is_abs is_same_file is_mount`.split(/\s+/),
);

export function looksLikeData(text: string): boolean {
  return text.startsWith('[') || text.startsWith('{');
}

/** Parses text that holds a list or dict in Python or JSON notation. Nothing in it is executed. */
export function readAsData(text: string): Value {
  return parseLiteral(text) ?? readJson(text) ?? text;
}

/**
 * Older roles take the length of `omit` or search it, since it used to be this string. No other operation gets the
 * string, so it cannot end up in a file.
 */
export function omitAsText(value: Value, context: CallContext): Value {
  return value === OMIT && context.usesLegacyRules(OMIT_AS_TEXT) ? `__omit_place_holder__${'0'.repeat(40)}` : value;
}

function readJson(text: string): Value | undefined {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof ValueError) return undefined;
    throw error;
  }
}

export function conditionHolds(value: Value, warn: Warn): boolean {
  if (typeof value === 'boolean') return value;
  const holds = isTruthy(value) && !(typeof value === 'string' && /^(?:false|no)$/i.test(value.trim()));
  warn(`The condition gives a value of type '${typeName(value)}', not a boolean, which Ansible 2.19 and later refuse.`);
  return holds;
}

/** `result | failed` for `result is failed`. */
export function legacyFilterWarning(name: string): string | undefined {
  if (!TESTS_THAT_WERE_FILTERS.has(name)) return undefined;
  return `The test '${name}' is used as a filter, which Ansible refuses. Write 'is ${name === 'version_compare' ? 'version' : name}'.`;
}

export function testAsFilter(name: string, { tests }: Plugins): Filter | undefined {
  const [warning, test] = [legacyFilterWarning(name), tests.find(name)];
  if (warning === undefined || test === undefined) return undefined;
  return {
    name: test.name,
    apply(input, args, context) {
      context.warn(warning);
      return test.apply(input, args, context);
    },
  };
}
