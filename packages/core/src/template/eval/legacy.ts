// Forms that Ansible 2.20 refuses and earlier releases ran. Each runs, with a warning.

import { ValueError } from '../../errors/index.js';
import { Dict, isTruthy, OMIT, parseJson, parseLiteral, typeName, type Value } from '../../values/index.js';
import type { Filter } from '../define.js';
import type { Plugins } from '../plugins.js';
import { listItems } from '../python/sequences.js';

type Warn = (message: string) => void;

const REFUSED = 'which Ansible 2.19 and later refuse';
export const TEXT_AS_DATA = `Text is used as a list or dict, ${REFUSED}. Pass it through from_yaml.`;
export const NUMBER_AS_TEXT = `A number from a template is used as text, ${REFUSED}. Pass it through string.`;
export const OMIT_AS_TEXT = `'omit' is used as text, ${REFUSED}. Test for it with '== omit'.`;

const TESTS_THAT_WERE_FILTERS = new Set(
  `failed failure succeeded success changed change skipped skip match search regex version version_compare isnan
   issubset issuperset is_dir is_file is_link exists link_exists is_abs is_same_file is_mount`.split(/\s+/),
);

export function looksLikeData(text: string): boolean {
  return text.startsWith('[') || text.startsWith('{');
}

/** Text that spells a list or dict, in Python's notation or JSON's, as that list or dict. Nothing in it is run. */
export function readAsData(text: string): Value {
  return parseLiteral(text) ?? readJson(text) ?? text;
}

/** What `omit` was before Ansible 2.19. Roles search it for its first words. */
export const OMIT_TEXT = `__omit_place_holder__${'0'.repeat(40)}`;

/** Turns that text back into `omit`. As a part of other text it would end up in a file or a command, so that fails. */
export function withOmitRestored(value: Value): Value {
  if (value === OMIT_TEXT) return OMIT;
  if (typeof value === 'string' && value.includes(OMIT_TEXT)) throw new ValueError('wrong-type', "'omit' is not text");
  if (value instanceof Dict)
    return new Dict(Array.from(value, ([key, item]) => [withOmitRestored(key), withOmitRestored(item)]));
  return listItems(value)?.map(withOmitRestored) ?? value;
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
