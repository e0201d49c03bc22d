import { toText, type Value } from '../../values/index.js';
import { Markup } from './objects.js';

const ESCAPES = new Map(Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' }));

export function escapeHtml(value: Value): string {
  return value instanceof Markup ? value.html : toText(value).replace(/[&<>"']/g, (mark) => ESCAPES.get(mark) ?? mark);
}
