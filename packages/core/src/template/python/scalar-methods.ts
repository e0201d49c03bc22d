import { Float, formatFloat, type Int } from '../../values/index.js';
import { arg } from '../signature.js';
import { decodeText } from './codecs.js';
import { defineMethod, methodTable } from './methods.js';
import { wrongType } from './sequences.js';

export const BYTES_METHODS = methodTable<Uint8Array>({
  decode: defineMethod({ encoding: arg.str('utf-8'), errors: arg.str('strict') }, (bytes, args) =>
    decodeText(bytes, args.encoding, args.errors),
  ),
  hex: defineMethod({}, (bytes) => Buffer.from(bytes).toString('hex')),
});

export const NUMBER_METHODS = methodTable<Int | Float>({
  is_integer: defineMethod({}, (number) => !(number instanceof Float) || Number.isInteger(number.value)),
  hex: defineMethod({}, (number) => {
    if (number instanceof Float) return floatInHex(number.value);
    throw wrongType(number, 'only a float has this method');
  }),
  bit_length: defineMethod({}, (number) => binaryDigits(number).replace(/^0/, '').length),
  bit_count: defineMethod({}, (number) => binaryDigits(number).replaceAll('0', '').length),
});

function binaryDigits(number: Int | Float): string {
  if (number instanceof Float) throw wrongType(number, 'a float has no bits to count');
  return number.toString(2).replace('-', '');
}

function floatInHex(value: number): string {
  if (!Number.isFinite(value)) return formatFloat(value);
  const bits = new BigUint64Array(Float64Array.of(value).buffer)[0] ?? 0n;
  const exponent = Number((bits >> 52n) & 0x7ffn);
  const fraction = (bits & ((1n << 52n) - 1n)).toString(16).padStart(13, '0');
  const power = Math.max(exponent, 1) - 1023;
  const digits = value === 0 ? '0.0p+0' : `${Math.sign(exponent)}.${fraction}p${power < 0 ? '' : '+'}${power}`;
  return `${bits >> 63n ? '-' : ''}0x${digits}`;
}
