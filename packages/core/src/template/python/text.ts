// Python's operations on text, counted in code points.
import { ValueError } from '../../errors/index.js';
import { WHITESPACE } from '../../values/index.js';

const SPACE = new RegExp(`[${WHITESPACE}]`);
const WORD = new RegExp(`[^${WHITESPACE}]+`, 'g');
/** The letters whose title case is not their upper case. */
const DIGRAPHS = [...'ǅǈǋǲ'];
const SURROGATE = /[\ud800-\udfff]/;

/** Text that can be indexed by code point. Most text already can. */
export function codePoints(text: string): string | string[] {
  return SURROGATE.test(text) ? [...text] : text;
}

export function textLength(text: string): number {
  return codePoints(text).length;
}

export function sliceText(text: string, start?: number, end?: number): string {
  const part = codePoints(text).slice(start, end);
  return typeof part === 'string' ? part : part.join('');
}

export function reverseText(text: string): string {
  return [...text].reverse().join('');
}

export function strip(text: string, characters?: string, side?: 'start' | 'end'): string {
  const points = codePoints(text);
  const goes = (point = ''): boolean => (characters === undefined ? SPACE.test(point) : characters.includes(point));
  let [start, end] = [0, points.length];
  while (side !== 'end' && start < end && goes(points[start])) start++;
  while (side !== 'start' && start < end && goes(points[end - 1])) end--;
  return sliceText(text, start, end);
}

/** Without a separator, it splits at runs of whitespace. A negative limit means no limit. */
export function split(text: string, separator?: string, limit = -1): string[] {
  if (separator === '') throw new ValueError('bad-argument', 'empty separator');
  if (separator === undefined) {
    const words = [...text.matchAll(WORD)];
    const rest = words[limit];
    const found = words.map(([word]) => word);
    return rest === undefined ? found : [...found.slice(0, limit), text.slice(rest.index)];
  }
  const parts = text.split(separator);
  return limit < 0 || parts.length <= limit ? parts : [...parts.slice(0, limit), parts.slice(limit).join(separator)];
}

export function replace(text: string, old: string, replacement: string, count = -1): string {
  if (old !== '') return split(text, old, count).join(replacement);
  return [...text, ''].map((point, index) => (count < 0 || index < count ? replacement + point : point)).join('');
}

export function capitalize(text: string): string {
  const [first = ''] = text;
  const [initial = '', ...others] =
    DIGRAPHS.find((digraph) => digraph.toLowerCase() === first.toLowerCase()) ?? first.toUpperCase();
  return initial + (others.join('') + text.slice(first.length)).toLowerCase();
}

/** `<` pads after the text, `>` before it, and `^` on both sides with any odd one after. */
export function pad(text: string, width: number, align: string, fill = ' '): string {
  const missing = Math.max(0, width - textLength(text));
  const before = align === '>' ? missing : align === '^' ? missing >> 1 : 0;
  return fill.repeat(before) + text + fill.repeat(missing - before);
}

/** Unlike `^`, `str.center` puts the odd one first when the width is odd. */
export function center(text: string, width: number, fill = ' '): string {
  const shifted = width % 2 === 1 && width > textLength(text) && textLength(text) % 2 === 0 ? fill + text : text;
  return pad(shifted, width, '^', fill);
}
