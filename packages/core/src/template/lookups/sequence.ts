import { ValueError } from '../../errors/index.js';
import { arg, defineLookup } from '../define.js';
import { formatPercent } from '../python/format.js';
import { randomFor } from '../python/random.js';
import { range } from '../python/sequences.js';
import type { ArgValues } from '../signature.js';
import { withInlineOptions } from './options.js';

const OPTIONS = {
  start: arg.numeral(1),
  end: arg.optional(arg.numeral()),
  count: arg.optional(arg.numeral()),
  stride: arg.numeral(1),
  format: arg.str('%d'),
};
/** `[start-]end[/stride][:format]` */
const SHORT_FORM = /^(?:((?:0x)?[\da-f]+)-)?((?:0x)?[\da-f]+)(?:\/((?:0x)?[\da-f]+))?(?::(.+))?$/i;

export const sequence = defineLookup({
  name: 'ansible.builtin.sequence',
  term: arg.text(),
  options: OPTIONS,
  run: (terms, ofCall) =>
    (terms.length === 0 ? [''] : terms).flatMap((term) => {
      const [short, start, end, stride, format] = SHORT_FORM.exec(term) ?? [];
      const spelled = Object.entries({ start, end, stride }).flatMap(([name, value]) =>
        value ? [`${name}=${value}`] : [],
      );
      const { subject, options } = withInlineOptions(short ? spelled.join(' ') : term, OPTIONS, ofCall);
      if (subject !== '') throw new ValueError('bad-argument', `'${subject}' is not of the form name=value`);
      return numbersFor(options).map((number) => formatPercent(format ?? options.format, number));
    }),
});

function numbersFor({ start, end, count, stride }: ArgValues<typeof OPTIONS>): number[] {
  if ((end === undefined) === (count === undefined))
    throw new ValueError('bad-argument', "it needs either 'end' or 'count'");
  if (stride === 0 || count === 0) return [];
  const last = end ?? start + (count ?? 0) * stride - 1;
  if ((last - start) * stride < 0) {
    throw new ValueError(
      'bad-argument',
      `to count ${last < start ? 'backwards, make the stride negative' : 'forwards, make it positive'}`,
    );
  }
  return range(start, last + Math.sign(stride), stride);
}

export const randomChoice = defineLookup({
  name: 'ansible.builtin.random_choice',
  term: arg.any(),
  run: (terms, _, context) => (terms.length === 0 ? [] : [randomFor(undefined, context).choice(terms)]),
});
