// Reading and rounding numbers as Python does.
import { ValueError } from '../../errors/index.js';
import { formatFloat, type Int, toInt } from '../../values/index.js';
import { strip } from './text.js';

const PREFIX_BASES = new Map(Object.entries({ '0x': 16, '0o': 8, '0b': 2 }));
const DIGITS = '\\d+(?:_\\d+)*';
const FLOAT = new RegExp(`^[+-]?(?:${DIGITS}(?:\\.(?:${DIGITS})?)?|\\.${DIGITS})(?:e[+-]?${DIGITS})?$`, 'i');

/** Python's `int(text, base)`. Base 0 takes the base from a prefix. */
export function readInt(text: string, base = 10): Int | undefined {
  const [, sign, body = ''] = /^([+-]?)(.*)$/s.exec(withAsciiDigits(strip(text)).toLowerCase()) ?? [];
  const prefixBase = PREFIX_BASES.get(body.slice(0, 2));
  const radix = base === 0 ? (prefixBase ?? 10) : base;
  const digits = prefixBase === radix ? body.replace(/^.._?/, '') : body;
  if (!/^[\da-z]+(?:_[\da-z]+)*$/.test(digits) || (base === 0 && /^0+[1-9]/.test(body))) return undefined;
  let value = 0n;
  for (const character of digits.replaceAll('_', '')) {
    const digit = Number.parseInt(character, radix);
    if (Number.isNaN(digit)) return undefined;
    value = value * BigInt(radix) + BigInt(digit);
  }
  return toInt(sign === '-' ? -value : value);
}

/** Python's `float(text)`. */
export function readFloat(text: string): number | undefined {
  const bare = withAsciiDigits(strip(text));
  if (/^[+-]?nan$/i.test(bare)) return Number.NaN;
  if (/^[+-]?inf(?:inity)?$/i.test(bare)) return bare.startsWith('-') ? -Infinity : Infinity;
  return FLOAT.test(bare) ? Number(bare.replaceAll('_', '')) : undefined;
}

/** Unicode keeps the digits of each script in a run from zero to nine, and some runs follow each other. */
function withAsciiDigits(text: string): string {
  return text.replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    const code = digit.codePointAt(0) ?? 0;
    let before = 0;
    while (/\p{Nd}/u.test(String.fromCodePoint(code - before - 1))) before++;
    return String(before % 10);
  });
}

/** Python's `int` of a number. */
export function truncate(value: Int): Int {
  if (typeof value === 'bigint') return value;
  if (Number.isFinite(value)) return toInt(BigInt(Math.trunc(value)));
  throw new ValueError('not-finite', `cannot convert float ${formatFloat(value)} to integer`);
}

/** `|value| * 10^digits`, computed exactly and then rounded, with a half going to the even neighbour. */
export function scaleAndRound(value: Int, digits: number): bigint {
  let [whole, denominator] = [value, 1n];
  for (; typeof whole === 'number' && !Number.isInteger(whole); denominator *= 2n) whole *= 2;
  const numerator = BigInt(whole < 0 ? -whole : whole) * 10n ** BigInt(Math.max(0, digits));
  denominator *= 10n ** BigInt(Math.max(0, -digits));
  const [quotient, twiceRest] = [numerator / denominator, (numerator % denominator) * 2n];
  return twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n) ? quotient + 1n : quotient;
}

export function roundFloat(value: number, digits: number): number {
  if (!Number.isFinite(value) || digits > 400) return value;
  return Math.sign(value) * Number(`${scaleAndRound(value, Math.max(digits, -400))}e${-digits}`);
}

export function roundInt(value: Int, digits: number): Int {
  if (digits >= 0) return value;
  const rounded = scaleAndRound(value, digits) * 10n ** BigInt(-digits);
  return toInt(value < 0 ? -rounded : rounded);
}
