import { isTruthy, Undefined, type Value } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { networkFilter } from '../network/names.js';
import type { IpVersion } from '../network/network.js';
import { answer, readSubject } from '../network/queries.js';
import { listItems } from '../python/sequences.js';

const QUERY = { query: arg.text('') };

export const ipaddr = defineFilter({
  ...networkFilter('ipaddr'),
  input: arg.any(),
  args: { ...QUERY, version: arg.optional(arg.int()) },
  apply: (value, { query, version }) => select(value, query, version === 4 || version === 6 ? version : undefined),
});

export const ofOneVersion = ([4, 6] as const).map((version) =>
  defineFilter({
    ...networkFilter(`ipv${version}`),
    input: arg.any(),
    args: QUERY,
    apply: (value, { query }) => select(value, query, version),
  }),
);

export const ipwrap = defineFilter({
  ...networkFilter('ipwrap'),
  input: arg.any(),
  args: QUERY,
  apply(value, { query }) {
    const wrap = (item: Value): Value => {
      const subject = readSubject(item);
      return subject && isTruthy(answer(query, subject)) ? answer('wrap', subject) : item;
    };
    // Only a lone address is first put in its standard form.
    return listItems(value)?.map(wrap) ?? wrap(select(value, '', undefined) || value);
  },
});

/** For a list, keeps the results of the items that match. Anything that is not an address gives `false`. */
function select(value: Value, query: string, version: IpVersion | undefined): Value {
  if (value instanceof Undefined) throw value.toError();
  const items = listItems(value);
  if (items !== undefined) return items.map((item) => select(item, query, version)).filter(isTruthy);
  const subject = readSubject(value, version);
  return subject !== undefined && answer(query, subject);
}
