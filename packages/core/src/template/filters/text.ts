import { ValueError } from '../../errors/index.js';
import { decodeLossless, quoteShellWord } from '../../text/index.js';
import { Dict, regex, Tuple, toText, WHITESPACE } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { formatPercent } from '../python/format.js';
import { capitalize, center, replace, sliceText, split, strip, textLength } from '../python/text.js';

const TITLE_WORD = new RegExp(`([^-${WHITESPACE}({\\[<])([^-${WHITESPACE}({\\[<]*)`, 'gu');

export const cases = Object.entries({
  lower: (text: string) => text.toLowerCase(),
  upper: (text: string) => text.toUpperCase(),
  capitalize,
  title: (text: string) =>
    text.replace(TITLE_WORD, (_, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase()),
}).map(([name, apply]) => defineFilter({ name: `ansible.builtin.${name}`, input: arg.text(), apply }));

export const trim = defineFilter({
  name: 'ansible.builtin.trim',
  input: arg.text(),
  args: { chars: arg.optional(arg.str()) },
  apply: (text, { chars }) => strip(text, chars),
});

export const centerFilter = defineFilter({
  name: 'ansible.builtin.center',
  input: arg.text(),
  args: { width: arg.int(80) },
  apply: (text, { width }) => center(text, width),
});

export const replaceFilter = defineFilter({
  name: 'ansible.builtin.replace',
  input: arg.text(),
  args: { old: arg.text(), new: arg.text(), count: arg.optional(arg.int()) },
  apply: (text, args) => replace(text, args.old, args.new, args.count),
});

export const splitFilter = defineFilter({
  name: 'ansible.builtin.split',
  input: arg.str(),
  args: { sep: arg.optional(arg.str()), maxsplit: arg.int(-1) },
  apply: (text, { sep, maxsplit }) => split(text, sep, maxsplit),
});

export const format = defineFilter({
  name: 'ansible.builtin.format',
  input: arg.text(),
  args: { positional: arg.rest(arg.any()), keywords: arg.keywords() },
  apply(text, { positional, keywords }) {
    if (positional.length > 0 && keywords.size > 0) {
      throw new ValueError('bad-argument', 'it takes arguments with names or without, but not both');
    }
    return formatPercent(text, keywords.size > 0 ? new Dict(keywords) : new Tuple(positional));
  },
});

export const truncate = defineFilter({
  name: 'ansible.builtin.truncate',
  input: arg.str(),
  args: { length: arg.int(255), killwords: arg.bool(false), end: arg.str('...'), leeway: arg.optional(arg.int()) },
  apply(text, { length, killwords, end, leeway = 5 }) {
    const room = length - textLength(end);
    if (room < 0 || leeway < 0)
      throw new ValueError('bad-argument', "'length' must fit 'end', and 'leeway' must not be negative");
    if (textLength(text) <= length + leeway) return text;
    const kept = sliceText(text, 0, room);
    return (killwords ? kept : kept.replace(/ [^ ]*$/, '')) + end;
  },
});

export const wordcount = defineFilter({
  name: 'ansible.builtin.wordcount',
  input: arg.text(),
  apply: (text) => regex('\\w+').findAll(text).length,
});

export const quote = defineFilter({
  name: 'ansible.builtin.quote',
  input: arg.any(),
  apply: (value) =>
    quoteShellWord(value instanceof Uint8Array ? decodeLossless(Buffer.from(value)) : toText(value ?? '')),
});
