// INI as Python's `configparser` reads it. Inventories and the ini_file module have other grammars.
import { ValueError } from '../errors/index.js';

export interface ConfigOption {
  readonly key: string;
  /** It is null for a key without `=` or `:`, which only `allowNoValue` permits. */
  readonly value: string | null;
  /** Where the key starts in the text. */
  readonly offset: number;
}

export interface ConfigSection {
  readonly name: string;
  readonly options: readonly ConfigOption[];
}

export interface ConfigRules {
  /** A `;` after white space starts a comment. Otherwise only whole lines are comments. */
  readonly inlineComments?: boolean;
  /** Refuses a repeated section, and a repeated key within a section. */
  readonly strict?: boolean;
  /** Otherwise keys are made lower case. */
  readonly caseSensitive?: boolean;
  readonly allowNoValue?: boolean;
}

const FAULTS = {
  'no-section': 'comes before any section',
  'no-value': 'has no value',
  repeated: 'is repeated',
};

export class ConfigError extends ValueError {
  constructor(
    readonly fault: keyof typeof FAULTS,
    /** The key or section, or the whole line if it is neither. */
    readonly subject: string,
    readonly offset: number,
  ) {
    super('ini-syntax', `'${subject}' ${FAULTS[fault]}`);
  }
}

/** The sections in the order of the text. Nothing is interpolated, and `DEFAULT` is a section like any other. */
export function parseConfig(text: string, rules: ConfigRules = {}): ConfigSection[] {
  const sections: { name: string; options: ConfigOption[] }[] = [];
  for (const statement of statementsIn(text, rules)) {
    const { header, offset } = statement;
    if (header !== undefined) {
      if (rules.strict && sections.some(({ name }) => name === header))
        throw new ConfigError('repeated', header, offset);
      sections.push({ name: header, options: [] });
      continue;
    }
    const option = optionOf(statement, rules);
    const options = sections.at(-1)?.options;
    if (options === undefined) throw new ConfigError('no-section', option.key, offset);
    if (option.value === null && (!rules.allowNoValue || statement.lines.length > 1))
      throw new ConfigError('no-value', option.key, offset);
    if (rules.strict && options.some(({ key }) => key === option.key))
      throw new ConfigError('repeated', option.key, offset);
    options.push(option);
  }
  return sections;
}

/** Values by section and key. Repeated sections are merged, and the last value of a key wins. */
export function configValues<T>(
  sections: readonly ConfigSection[],
  convert: (value: string | null) => T,
): Map<string, Map<string, T>> {
  const merged = new Map<string, Map<string, T>>();
  for (const { name, options } of sections) {
    const values = merged.get(name) ?? new Map<string, T>();
    for (const { key, value } of options) values.set(key, convert(value));
    merged.set(name, values);
  }
  return merged;
}

/** A section header, or an option with the lines that continue it. */
interface Statement {
  readonly header: string | undefined;
  readonly lines: string[];
  readonly indent: number;
  readonly offset: number;
}

/** A line that is indented more than an option continues it. Blank lines count only if a continuation follows. */
function statementsIn(text: string, { inlineComments }: ConfigRules): Statement[] {
  const statements: Statement[] = [];
  let blanks: string[] = [];
  for (const { 0: line, index } of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    if (/^\s*[#;]/.test(line)) continue;
    const content = (inlineComments ? line.replace(/\s;.*/s, '') : line).trim();
    if (content === '') {
      blanks.push('');
      continue;
    }
    const indent = line.search(/\S/);
    const last = statements.at(-1);
    if (last !== undefined && last.header === undefined && indent > last.indent) last.lines.push(...blanks, content);
    else statements.push({ header: /^\[(.+)\]/.exec(content)?.[1], lines: [content], indent, offset: index + indent });
    blanks = [];
  }
  return statements;
}

function optionOf({ lines: [first = '', ...rest], offset }: Statement, { caseSensitive }: ConfigRules): ConfigOption {
  const [, key = first, value] = /^([^=:]+?)\s*[=:]\s*(.*)$/s.exec(first) ?? [];
  return {
    key: caseSensitive ? key : key.toLowerCase(),
    value: value === undefined ? null : [value, ...rest].join('\n'),
    offset,
  };
}
