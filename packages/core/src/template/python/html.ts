import { toText, type Value } from '../../values/index.js';
import { Markup } from './objects.js';

const ESCAPES = new Map(Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' }));
const ENTITIES = new Map(
  Object.entries({
    amp: '&',
    lt: '<',
    gt: '>',
    quot: '"',
    apos: "'",
    nbsp: '\xa0',
    copy: '©',
    reg: '®',
    trade: '™',
    euro: '€',
    hellip: '…',
    ndash: '–',
    mdash: '—',
    laquo: '«',
    raquo: '»',
    lsquo: '‘',
    rsquo: '’',
    ldquo: '“',
    rdquo: '”',
  }),
);

export function escapeHtml(value: Value): string {
  return value instanceof Markup ? value.html : toText(value).replace(/[&<>"']/g, (mark) => ESCAPES.get(mark) ?? mark);
}

/** Numeric references and the common named ones. */
export function unescapeHtml(html: string): string {
  return html.replace(/&(?:#(\d{1,6}|x[\da-f]{1,5})|(\w+));/gi, (whole, code?: string, name = '') =>
    code === undefined ? (ENTITIES.get(name) ?? whole) : String.fromCodePoint(Number(`0${code}`)),
  );
}
