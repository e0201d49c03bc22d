import { didYouMean, TemplateError } from '../../errors/index.js';
import { parseLiteral, repr } from '../../values/index.js';

/** Jinja's settings, under Jinja's names, as Ansible sets them. */
export const DEFAULT_DIALECT = {
  block_start_string: '{%',
  block_end_string: '%}',
  variable_start_string: '{{',
  variable_end_string: '}}',
  comment_start_string: '{#',
  comment_end_string: '#}',
  line_statement_prefix: '',
  line_comment_prefix: '',
  trim_blocks: true,
  lstrip_blocks: false,
  keep_trailing_newline: false,
  newline_sequence: '\n',
};

export type Dialect = Readonly<typeof DEFAULT_DIALECT>;
export type DialectOptions = { readonly [K in keyof Dialect]?: Dialect[K] | undefined };

/** A syntax error. Its offset is converted to a position once the template's own position is known. */
export class TemplateSyntaxError extends TemplateError {
  constructor(
    reason: string,
    readonly offset: number,
    hint?: string,
  ) {
    super('template-syntax', `Syntax error in template: ${reason}.`, { hint });
  }
}

export function withOptions(dialect: Dialect, options: DialectOptions): Dialect {
  const given = Object.entries(options).filter(([name, value]) => value !== undefined && Object.hasOwn(dialect, name));
  const merged: Dialect = { ...dialect, ...Object.fromEntries(given) };
  const starts = new Set([merged.block_start_string, merged.variable_start_string, merged.comment_start_string]);
  if (starts.size < 3 || Object.entries(merged).some(([name, value]) => name.endsWith('_string') && value === '')) {
    throw new TemplateSyntaxError('the delimiters must not be empty, and the three that open a tag must differ', 0);
  }
  if (!/^(?:\r\n?|\n)$/.test(merged.newline_sequence)) {
    throw new TemplateSyntaxError('newline_sequence must be \\n, \\r or \\r\\n', 0);
  }
  return merged;
}

/** Applies a first line of the form `#jinja2: name: value, ...`, and says where the template starts. */
export function readHeader(text: string, dialect: Dialect): { dialect: Dialect; start: number } {
  const [line, settings] = /^\ufeff?#jinja2:(.*)\n?/.exec(text) ?? [];
  if (line === undefined || settings === undefined) return { dialect, start: 0 };
  if (!line.endsWith('\n')) throw new TemplateSyntaxError('the #jinja2: header must end with a newline', 0);
  return {
    dialect: withOptions(dialect, Object.fromEntries(settings.split(',').map(readSetting))),
    start: line.length,
  };
}

function readSetting(pair: string): [string, string | boolean] {
  const [, name = pair.trim(), literal = ''] = /^\s*(.*?)\s*:(.*)$/.exec(pair) ?? [];
  const standard = new Map(Object.entries(DEFAULT_DIALECT)).get(name);
  if (standard === undefined) {
    const hint = didYouMean(name, Object.keys(DEFAULT_DIALECT));
    throw new TemplateSyntaxError(`the #jinja2: header has no setting '${name}'`, 0, hint);
  }
  const value = parseLiteral(literal);
  // Before 2.19 a boolean setting accepted any value, and `lstrip_blocks: "True"` is common.
  if (typeof standard === 'boolean' && value !== undefined) return [name, Boolean(value)];
  if (typeof value === 'string') return [name, value];
  if (value === null && standard === '') return [name, ''];
  throw new TemplateSyntaxError(`'${name}' in the #jinja2: header needs a value such as ${repr(standard)}`, 0);
}
