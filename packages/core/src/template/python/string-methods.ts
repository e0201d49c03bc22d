import { ValueError } from '../../errors/index.js';
import { Dict, splitLines, Tuple, toText, type Value, WHITESPACE } from '../../values/index.js';
import { arg, convert } from '../signature.js';
import { encodeText } from './codecs.js';
import { valueOr } from './dict-methods.js';
import { formatFields } from './format.js';
import { defineMethod, type Method, methodTable } from './methods.js';
import { entriesOf, zip } from './sequences.js';
import { capitalize, center, pad, replace, reverseText, sliceText, split, strip, textLength } from './text.js';

type StringMethod = Method<string>;

const WINDOW = { start: arg.optional(arg.int()), end: arg.optional(arg.int()) };
const SPLIT = { sep: arg.optional(arg.str()), maxsplit: arg.int(-1) };
const PADDING = { width: arg.int(), fillchar: arg.character(' ') };
const BLANK = new RegExp(`^[${WHITESPACE}]+$`);

const plain = (apply: (text: string) => string | boolean): StringMethod => defineMethod({}, apply);
const matches = (pattern: RegExp): StringMethod => plain((text) => pattern.test(text));
const stripper = (side?: 'start' | 'end'): StringMethod =>
  defineMethod({ chars: arg.optional(arg.str()) }, (text, { chars }) => strip(text, chars, side));

export const STRING_METHODS = methodTable<string>({
  lower: plain((text) => text.toLowerCase()),
  upper: plain((text) => text.toUpperCase()),
  casefold: plain((text) => text.toUpperCase().toLowerCase()),
  capitalize: plain(capitalize),
  title: plain(title),
  swapcase: plain((text) =>
    text.replace(/\p{Cased}/gu, (letter) => (isLower(letter) ? letter.toUpperCase() : letter.toLowerCase())),
  ),
  islower: plain(isLower),
  isupper: plain(isUpper),
  istitle: plain((text) => /\p{Cased}/u.test(text) && title(text) === text),
  isalpha: matches(/^\p{L}+$/u),
  isalnum: matches(/^[\p{L}\p{N}]+$/u),
  isdecimal: matches(/^\p{Nd}+$/u),
  isdigit: matches(/^[\p{Nd}²³¹⁰⁴-⁹₀-₉]+$/u),
  isnumeric: matches(/^\p{N}+$/u),
  isascii: matches(/^\p{ASCII}*$/u),
  isidentifier: matches(/^[\p{XID_Start}_]\p{XID_Continue}*$/u),
  isprintable: matches(/^(?: |[^\p{C}\p{Z}])*$/u),
  isspace: matches(BLANK),
  strip: stripper(),
  lstrip: stripper('start'),
  rstrip: stripper('end'),
  removeprefix: defineMethod({ prefix: arg.str() }, (text, { prefix }) =>
    text.startsWith(prefix) ? text.slice(prefix.length) : text,
  ),
  removesuffix: defineMethod({ suffix: arg.str() }, (text, { suffix }) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  startswith: affixTest((text, affix) => text.startsWith(affix)),
  endswith: affixTest((text, affix) => text.endsWith(affix)),
  find: finder('indexOf', false),
  rfind: finder('lastIndexOf', false),
  index: finder('indexOf', true),
  rindex: finder('lastIndexOf', true),
  count: defineMethod({ sub: arg.str(), ...WINDOW }, (text, { sub, start, end }) => {
    const window = sliceText(text, start, end);
    return sub === '' ? textLength(window) + 1 : window.split(sub).length - 1;
  }),
  replace: defineMethod({ old: arg.str(), new: arg.str(), count: arg.int(-1) }, (text, args) =>
    replace(text, args.old, args.new, args.count),
  ),
  split: defineMethod(SPLIT, (text, { sep, maxsplit }) => split(text, sep, maxsplit)),
  rsplit: defineMethod(SPLIT, (text, { sep, maxsplit }) => splitFromEnd(text, sep, maxsplit)),
  splitlines: defineMethod({ keepends: arg.bool(false) }, (text, { keepends }) =>
    splitLines(text, { keepEnds: keepends }),
  ),
  partition: defineMethod({ sep: arg.str() }, (text, { sep }) => {
    const [before = '', after] = split(text, sep, 1);
    return new Tuple(after === undefined ? [text, '', ''] : [before, sep, after]);
  }),
  rpartition: defineMethod({ sep: arg.str() }, (text, { sep }) => {
    const [before = '', after] = splitFromEnd(text, sep, 1);
    return new Tuple(after === undefined ? ['', '', text] : [before, sep, after]);
  }),
  join: defineMethod({ items: arg.list() }, (text, { items }) =>
    items.map((item) => convert(arg.str(), item, 'each item')).join(text),
  ),
  ljust: defineMethod(PADDING, (text, { width, fillchar }) => pad(text, width, '<', fillchar)),
  rjust: defineMethod(PADDING, (text, { width, fillchar }) => pad(text, width, '>', fillchar)),
  center: defineMethod(PADDING, (text, { width, fillchar }) => center(text, width, fillchar)),
  zfill: defineMethod({ width: arg.int() }, (text, { width }) =>
    text.replace(/^[+-]?/, `$&${'0'.repeat(Math.max(0, width - textLength(text)))}`),
  ),
  expandtabs: defineMethod({ tabsize: arg.int(8) }, (text, { tabsize }) => expandTabs(text, tabsize)),
  encode: defineMethod({ encoding: arg.str('utf-8'), errors: arg.str('strict') }, (text, args) =>
    encodeText(text, args.encoding, args.errors),
  ),
  maketrans: defineMethod({ from: arg.str(), to: arg.str(), dropped: arg.str('') }, (_, { from, to, dropped }) => {
    if (textLength(from) !== textLength(to)) throw new ValueError('wrong-length', 'the two texts must be equally long');
    const codes = (text: string): Value[] => Array.from(text, codeOf);
    return new Dict(entriesOf([...zip([codes(from), codes(to)]), ...zip([codes(dropped), []], null)]));
  }),
  translate: defineMethod({ table: arg.dict() }, (text, { table }) =>
    text.replace(/./gsu, (character) => {
      const mapped = valueOr(table, codeOf(character), character) ?? '';
      return typeof mapped === 'number' ? String.fromCodePoint(mapped) : toText(mapped);
    }),
  ),
  format: defineMethod({ positional: arg.rest(arg.any()), keywords: arg.keywords() }, formatFields),
  format_map: defineMethod({ mapping: arg.dict() }, (text, { mapping }) =>
    formatFields(text, {
      positional: [],
      keywords: new Map(Array.from(mapping, ([key, value]) => [toText(key), value])),
    }),
  ),
});

export function isLower(text: string): boolean {
  return /\p{Lowercase}/u.test(text) && !/[\p{Uppercase}\p{Lt}]/u.test(text);
}

export function isUpper(text: string): boolean {
  return /\p{Uppercase}/u.test(text) && !/[\p{Lowercase}\p{Lt}]/u.test(text);
}

function expandTabs(text: string, size: number): string {
  return text.replace(
    /([^\t\n\r]*)\t/g,
    (_, run: string) => run + ' '.repeat(size > 0 ? size - (textLength(run) % size) : 0),
  );
}

function codeOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}

function title(text: string): string {
  return text.replace(/\p{Cased}+/gu, capitalize);
}

function splitFromEnd(text: string, separator: string | undefined, limit: number): string[] {
  return split(reverseText(text), separator && reverseText(separator), limit)
    .map(reverseText)
    .reverse();
}

function affixTest(holds: (text: string, affix: string) => boolean): StringMethod {
  return defineMethod({ affix: arg.any(), ...WINDOW }, (text, { affix, start, end }) => {
    const affixes = (affix instanceof Tuple ? affix : new Tuple([affix])).items.map((one) =>
      convert(arg.str(), one, 'the affix'),
    );
    return affixes.some((one) => holds(sliceText(text, start, end), one));
  });
}

function finder(search: 'indexOf' | 'lastIndexOf', required: boolean): StringMethod {
  return defineMethod({ sub: arg.str(), ...WINDOW }, (text, { sub, start = 0, end }) => {
    const window = sliceText(text, start, end);
    const found = start > textLength(text) ? -1 : window[search](sub);
    if (found === -1 && required) throw new ValueError('not-in-text', 'substring not found');
    return found === -1 ? -1 : textLength(sliceText(text, 0, start)) + textLength(window.slice(0, found));
  });
}
