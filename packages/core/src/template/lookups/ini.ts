import { ValueError } from '../../errors/index.js';
import { ConfigError, configValues, parseConfig } from '../../text/index.js';
import { regex, type Value } from '../../values/index.js';
import { readFoundFile } from '../controller-files.js';
import { arg, defineLookup } from '../define.js';
import type { ArgValues } from '../signature.js';
import { withInlineOptions } from './options.js';

const OPTIONS = {
  type: arg.choice(['ini', 'properties'], 'ini'),
  file: arg.str('ansible.ini'),
  section: arg.text('global'),
  re: arg.flag(false),
  encoding: arg.str('utf-8'),
  default: arg.any(''),
  case_sensitive: arg.flag(false),
  allow_no_value: arg.flag(false),
  allow_none: arg.flag(false),
  interpolation: arg.flag(true),
};

type Options = ArgValues<typeof OPTIONS>;
type Section = Map<string, string | null>;

export const ini = defineLookup({
  name: 'ansible.builtin.ini',
  term: arg.str(),
  options: OPTIONS,
  run: (terms, ofCall, context) =>
    terms.flatMap((term) => {
      const { subject, options } = withInlineOptions(term, OPTIONS, ofCall);
      const text = readFoundFile(options.file, context, options.encoding);
      const [header, name] = options.type === 'properties' ? ['[properties]\n', 'properties'] : ['', options.section];
      const sections = readSections(header + text.replace(/^\ufeff/, ''), options);
      if (!sections.has(name) && name !== 'DEFAULT')
        throw new ValueError('no-section', `'${options.file}' has no section '${name}'`);
      return valuesFor(subject, new Map([...(sections.get('DEFAULT') ?? []), ...(sections.get(name) ?? [])]), options);
    }),
});

function valuesFor(key: string, section: Section, options: Options): Value[] {
  const read = (name: string): string | null => {
    const value = section.get(options.case_sensitive ? name : name.toLowerCase());
    if (value === undefined)
      throw new ValueError('bad-ini', `'${options.file}' refers to '${name}', which it does not define`);
    return value && options.interpolation ? value.replace(/%(?:%|\(([^)]+)\)s|)/g, expand) : value;
  };
  const expand = (whole: string, name?: string): string => {
    if (whole !== '%') return name === undefined ? '%' : (read(name) ?? '');
    throw new ValueError('bad-ini', `a value in '${options.file}' has a lone '%'`, {
      hint: "Write '%%', or set interpolation=false.",
    });
  };
  if (options.re) return [...section.keys()].filter((name) => regex(key).match(name)).map(read);
  const value = section.has(options.case_sensitive ? key : key.toLowerCase()) ? read(key) : options.default;
  return value === null ? [] : [value];
}

function readSections(
  text: string,
  { file, case_sensitive, allow_no_value, allow_none }: Options,
): Map<string, Section> {
  const rules = { strict: true, caseSensitive: case_sensitive, allowNoValue: allow_no_value || allow_none };
  try {
    return configValues(parseConfig(text, rules), (value) => value);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const isRepeated = error.fault === 'repeated';
    throw new ValueError(
      'bad-ini',
      isRepeated ? `'${file}' has '${error.subject}' twice` : `in '${file}', ${error.message}`,
    );
  }
}
