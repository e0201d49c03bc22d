import { isTruthy, splitLines, toText } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { strip } from '../python/text.js';
import { convert } from '../signature.js';

const COMMENT_STYLES = {
  plain: { beginning: '', decoration: '# ', end: '' },
  erlang: { beginning: '', decoration: '% ', end: '' },
  c: { beginning: '', decoration: '// ', end: '' },
  cblock: { beginning: '/*', decoration: ' * ', end: ' */' },
  xml: { beginning: '<!--', decoration: ' - ', end: '-->' },
};

export const indent = defineFilter({
  name: 'ansible.builtin.indent',
  input: arg.str(),
  args: { width: arg.any(4), first: arg.bool(false), blank: arg.bool(false), indentfirst: arg.omittable(arg.bool()) },
  apply(text, { width, first, blank, indentfirst }, context) {
    if (indentfirst !== undefined) context.warn("Jinja no longer has the argument 'indentfirst'. Use 'first'.");
    const margin = typeof width === 'string' ? width : ' '.repeat(Math.max(0, convert(arg.int(), width, "'width'")));
    const indents = (line: string, index: number): boolean =>
      index === 0 ? (indentfirst ?? first) : blank || line !== '';
    return splitLines(`${text}\n`)
      .map((line, index) => (indents(line, index) ? margin + line : line))
      .join('\n');
  },
});

export const comment = defineFilter({
  name: 'ansible.builtin.comment',
  input: arg.str(),
  args: {
    style: arg.choice(['plain', 'erlang', 'c', 'cblock', 'xml'], 'plain'),
    newline: arg.str('\n'),
    beginning: arg.optional(arg.text()),
    prefix: arg.omittable(arg.any()),
    prefix_count: arg.any(1),
    decoration: arg.omittable(arg.str()),
    postfix: arg.optional(arg.text()),
    postfix_count: arg.int(1),
    end: arg.optional(arg.text()),
  },
  apply(text, { style, newline, prefix_count, postfix_count, ...given }) {
    const standard = COMMENT_STYLES[style];
    const { beginning = standard.beginning, decoration = standard.decoration, end = standard.end } = given;
    const bare = strip(decoration, undefined, 'end');
    const { prefix: written = bare, postfix = bare } = given;
    const prefix = isTruthy(written) ? toText(written) : '';
    const prefixLine = prefix === '' || prefix === newline ? prefix : prefix + newline;
    const body = decoration + text.replaceAll(newline, () => newline + decoration);
    return [
      beginning && beginning + newline,
      prefixLine.repeat(Math.max(0, Number(toText(prefix_count)))),
      body.replaceAll(decoration + newline, () => bare + newline),
      (newline + postfix).repeat(Math.max(0, postfix_count)),
      end && newline + end,
    ].join('');
  },
});
