import { ValueError } from '../../errors/index.js';
import { toText } from '../../values/index.js';
import { arg, defineFilter, lazyLibrary } from '../define.js';
import { escapeHtml } from '../python/html.js';
import { isDefined, Markup } from '../python/objects.js';
import { split } from '../python/text.js';

const entities = lazyLibrary('entities', () => import('entities/decode'));

export const escapeFilter = defineFilter({
  name: 'ansible.builtin.escape',
  aliases: ['e'],
  input: arg.any(),
  seesMarkup: true,
  apply: (value) => new Markup(escapeHtml(value)),
});

export const forceescape = defineFilter({
  name: 'ansible.builtin.forceescape',
  input: arg.text(),
  apply: (text) => new Markup(escapeHtml(text)),
});

export const safe = defineFilter({
  name: 'ansible.builtin.safe',
  input: arg.text(),
  apply: (text) => new Markup(text),
});

export const striptags = defineFilter({
  name: 'ansible.builtin.striptags',
  input: arg.text(),
  apply(html, _, context) {
    const text = split(html.replace(/<!--.*?-->/gs, '').replace(/<[^>]*>/g, '')).join(' ');
    return text.includes('&') ? entities(context).decodeHTML(text) : text;
  },
});

export const xmlattr = defineFilter({
  name: 'ansible.builtin.xmlattr',
  input: arg.dict(),
  args: { autospace: arg.bool(true) },
  apply(dict, { autospace }) {
    const attributes = [...dict]
      .filter(([, value]) => value !== null && isDefined(value))
      .map(([key, value]) => {
        if (typeof key !== 'string' || /[\s/>=]/.test(key))
          throw new ValueError('bad-argument', `'${toText(key)}' cannot name an attribute`);
        return `${escapeHtml(key)}="${escapeHtml(value)}"`;
      });
    return (autospace && attributes.length > 0 ? ' ' : '') + attributes.join(' ');
  },
});
