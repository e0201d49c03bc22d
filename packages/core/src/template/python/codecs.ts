import { isUtf8 } from 'node:buffer';
import { ValueError } from '../../errors/index.js';
import { decodeLossless, encodeLossless } from '../../text/index.js';

interface Codec {
  encode(text: string): Buffer;
  decode(bytes: Buffer): string;
  /** Matches the characters that the encoding cannot represent. */
  readonly outside?: RegExp;
}

const singleByte = (outside: RegExp): Codec => ({
  encode: (text) => Buffer.from(text, 'latin1'),
  decode: (bytes) => bytes.toString('latin1'),
  outside,
});
const utf16 = (mark: string, order: (bytes: Buffer) => Buffer): Codec => ({
  encode: (text) => order(Buffer.from(mark + text, 'utf16le')),
  // Half a unit at the end becomes a lone surrogate, and so is refused as one.
  decode: (bytes) =>
    order(Buffer.from(bytes.subarray(0, bytes.length & ~1)))
      .toString('utf16le')
      .replace(new RegExp(`^${mark}`), '') + '\ud800'.repeat(bytes.length & 1),
  outside: /\p{Cs}/gu,
});

const UTF8: Codec = { encode: encodeLossless, decode: decodeLossless };
const ASCII = singleByte(/\P{ASCII}/gu);

const CODECS = new Map<string, Codec>(
  Object.entries({
    utf8: UTF8,
    ascii: ASCII,
    latin1: singleByte(/[\u{100}-\u{10ffff}]/gu),
    iso88591: singleByte(/[\u{100}-\u{10ffff}]/gu),
    utf16: utf16('\ufeff', (bytes) => bytes),
    utf16le: utf16('', (bytes) => bytes),
    utf16be: utf16('', (bytes) => bytes.swap16()),
  }),
);

export function encodeText(text: string, encoding = 'utf-8', errors = 'strict'): Buffer {
  const { encode, outside } = codecFor(encoding);
  return encode(outside ? text.replace(outside, () => substitute(errors, '?', encoding)) : text);
}

/** By default, bytes that are not UTF-8 are kept, so that they can be written out again. */
export function decodeText(bytes: Uint8Array, encoding = 'utf-8', errors = 'surrogateescape'): string {
  const codec = codecFor(encoding);
  const text = codec.decode(Buffer.from(bytes));
  if (codec === ASCII && errors === 'surrogateescape')
    return text.replace(/\P{ASCII}/gu, (byte) => decodeLossless(Buffer.from(byte, 'latin1')));
  const invalid =
    codec !== UTF8 ? codec.outside : errors === 'surrogateescape' || isUtf8(bytes) ? undefined : /\p{Cs}/gu;
  return invalid ? text.replace(invalid, () => substitute(errors, '\ufffd', encoding)) : text;
}

function codecFor(encoding: string): Codec {
  const codec = CODECS.get(encoding.toLowerCase().replace(/[-_ ]/g, ''));
  if (codec !== undefined) return codec;
  throw new ValueError('unknown-encoding', `the encoding '${encoding}' is not supported`, {
    hint: 'Use utf-8, ascii, latin-1, utf-16, utf-16-le or utf-16-be.',
  });
}

function substitute(errors: string, replacement: string, encoding: string): string {
  if (errors === 'ignore' || errors === 'replace') return errors === 'ignore' ? '' : replacement;
  throw new ValueError('bad-encoding', `the text does not fit the encoding '${encoding}'`);
}
