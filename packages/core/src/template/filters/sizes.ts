import { ValueError } from '../../errors/index.js';
import { Float, toText } from '../../values/index.js';
import { arg, defineFilter } from '../define.js';
import { formatValue } from '../python/format-spec.js';
import { readFloat, roundFloat, truncate } from '../python/numbers.js';

const LETTERS = [...'BKMGTPEZY'];
const PREFIXES = ['', 'kilo', 'mega', 'giga', 'tera', 'peta', 'exa', 'zetta', 'yotta'];

export const humanReadable = defineFilter({
  name: 'ansible.builtin.human_readable',
  input: arg.number(),
  args: { isbits: arg.bool(false), unit: arg.optional(arg.str()) },
  apply(size, { isbits, unit }) {
    const found = LETTERS.findLastIndex((letter, power) =>
      unit === undefined ? size >= 1024 ** power : unit.toUpperCase() === letter,
    );
    const power = Math.max(0, found);
    const base = isbits ? 'bits' : 'Bytes';
    const suffix = power === 0 ? base : LETTERS[power] + base.charAt(0);
    return `${formatValue(new Float(Number(size) / 1024 ** power), '.2f')} ${suffix}`;
  },
});

export const humanToBytes = defineFilter({
  name: 'ansible.builtin.human_to_bytes',
  input: arg.text(),
  args: { default_unit: arg.optional(arg.str()), isbits: arg.bool(false) },
  apply(text, { default_unit = 'B', isbits }) {
    const [, number, given] = /^(\d*\.?\d+)\s*([a-zA-Z]+)?\s*$/.exec(text) ?? [];
    const unit = given ?? default_unit;
    const power = LETTERS.indexOf(unit.charAt(0).toUpperCase());
    const [symbol, word] = isbits ? ['b', 'bit'] : ['B', 'byte'];
    const suits =
      unit.length === 1 || unit === LETTERS[power] + symbol || unit.toLowerCase() === PREFIXES[power] + word;
    if (number === undefined || power === -1 || !suits) {
      throw new ValueError('bad-size', `'${text}' is not a size in ${word}s, such as 10 M${symbol}`);
    }
    return truncate(roundFloat(Number(number) * 1024 ** power, 0));
  },
});

export const filesizeformat = defineFilter({
  name: 'ansible.builtin.filesizeformat',
  input: arg.any(),
  args: { binary: arg.bool(false) },
  apply(value, { binary }) {
    const text = toText(typeof value === 'boolean' ? Number(value) : value);
    const [size, base] = [readFloat(text), binary ? 1024 : 1000];
    if (size === undefined) throw new ValueError('bad-size', `'${text}' is not a number`);
    if (size < base) return size === 1 ? '1 Byte' : `${toText(truncate(size))} Bytes`;
    const power = LETTERS.findLastIndex((_, exponent) => size >= base ** exponent);
    const prefix = binary ? `${LETTERS[power]}i` : LETTERS[power]?.replace('K', 'k');
    return `${formatValue(new Float((base * size) / base ** (power + 1)), '.1f')} ${prefix}B`;
  },
});
