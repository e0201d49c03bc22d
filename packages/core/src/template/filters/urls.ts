import { Dict, toText } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { entriesOf, listItems } from '../python/sequences.js';
import { quoteUrl, splitAuthority, splitUrl, unquoteUrl } from '../python/urls.js';

const COMPONENTS = [
  'fragment',
  'hostname',
  'netloc',
  'password',
  'path',
  'port',
  'query',
  'scheme',
  'username',
] as const;

export const urlsplit = defineFilter({
  name: 'ansible.builtin.urlsplit',
  input: arg.str(),
  args: { query: arg.choice(['', ...COMPONENTS], '') },
  apply(url, { query }) {
    const parts = splitUrl(url);
    const all = { ...parts, ...splitAuthority(parts.netloc) };
    return query === '' ? new Dict(COMPONENTS.map((name) => [name, all[name]])) : all[query];
  },
});

export const urlencode = defineFilter({
  name: 'ansible.builtin.urlencode',
  input: arg.any(),
  apply(value) {
    if (!(value instanceof Dict) && listItems(value) === undefined) return quoteUrl(toText(value));
    const pairs = entriesOf(value).map((pair) => pair.map((part) => quoteUrl(toText(part), { forQuery: true })));
    return pairs.map((pair) => pair.join('=')).join('&');
  },
});

export const urldecode = defineFilter({ name: 'ansible.builtin.urldecode', input: arg.str(), apply: unquoteUrl });
