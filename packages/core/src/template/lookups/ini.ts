import { ValueError } from '../../errors/index.js';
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

/** As Python's `configparser` reads: `=` or `:`, whole-line comments, and values continued by indentation. */
function readSections(
  text: string,
  { file, case_sensitive, allow_no_value, allow_none }: Options,
): Map<string, Section> {
  const sections = new Map<string, Section>();
  let section: Section | undefined;
  for (const entry of entriesIn(text)) {
    const title = /^\[(.+)\]/.exec(entry)?.[1];
    const [, key = entry, value = null] = /^(.*?)\s*[=:][ \t]*([\s\S]*)$/.exec(entry) ?? [];
    const name = title ?? (case_sensitive ? key : key.toLowerCase());
    if ((title === undefined ? section : sections)?.has(name))
      throw new ValueError('bad-ini', `'${file}' has '${name}' twice`);
    if (title !== undefined) section = sections.set(title, new Map()).get(title);
    else if (section !== undefined && (value !== null || allow_no_value || allow_none)) section.set(name, value);
    else
      throw new ValueError(
        'bad-ini',
        `in '${file}', '${key}' ${section ? 'has no value' : 'comes before any section'}`,
      );
  }
  return sections;
}

function entriesIn(text: string): string[] {
  const entries: string[] = [];
  let depth = Infinity;
  for (const line of text.split(/\r?\n/).filter((candidate) => !/^\s*[#;]/.test(candidate))) {
    const indent = line.search(/\S/);
    if (indent !== -1 && indent <= depth) {
      entries.push(line.trim());
      depth = line.trim().startsWith('[') ? Infinity : indent;
    } else if (entries.length > 0) entries.push(`${entries.pop()}\n${line.trim()}`);
  }
  return entries.map((entry) => entry.trimEnd());
}
