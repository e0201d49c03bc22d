import { Float, type Int } from '../../values/index.js';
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
  bit_length: defineMethod({}, (number) => binaryDigits(number).replace(/^0/, '').length),
  bit_count: defineMethod({}, (number) => binaryDigits(number).replaceAll('0', '').length),
});

function binaryDigits(number: Int | Float): string {
  if (number instanceof Float) throw wrongType(number, 'a float has no bits to count');
  return number.toString(2).replace('-', '');
}
