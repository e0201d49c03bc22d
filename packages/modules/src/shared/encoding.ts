import { decodeLossless, encodeLossless, ModuleError } from '@tsible/core/module';

export interface Codec {
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

const UTF_8: Codec = { decode: decodeLossless, encode: encodeLossless };
const UTF_16_LE: Codec = {
  decode: (bytes) => bytes.toString('utf16le'),
  encode: (text) => Buffer.from(text, 'utf16le'),
};
const UTF_16_BE: Codec = {
  decode: (bytes) => Buffer.from(bytes).swap16().toString('utf16le'),
  encode: (text) => UTF_16_LE.encode(text).swap16(),
};

const SINGLE_BYTE = /^(?:iso8859\d+|(?:windows|cp)(?:125\d|874)|koi8[ru]|cp866)$/;

/** A codec by Python's name for it. */
export function codecFor(name: string): Codec {
  const key = name.toLowerCase().replace(/[-_ ]/g, '');
  if (key === 'utf8') return UTF_8;
  if (key === 'utf8sig') return withMark(UTF_8);
  if (key === 'utf16') return withMark(UTF_16_LE);
  if (key === 'utf16le') return UTF_16_LE;
  if (key === 'utf16be') return UTF_16_BE;
  if (['latin1', 'latin', 'l1', 'iso88591'].includes(key)) return singleByte(name, (byte) => String.fromCharCode(byte));
  if (['ascii', 'usascii'].includes(key)) return singleByte(name, (byte) => decodeLossless(Buffer.of(byte)));
  if (SINGLE_BYTE.test(key)) {
    const decoder = new TextDecoder(key.replace(/^windows|^cp(?!866)/, 'windows-').replace(/^(iso8859|koi8)/, '$1-'));
    return singleByte(name, (byte) => decoder.decode(Buffer.of(byte), { stream: true }));
  }
  throw new ModuleError('option-unimplemented', `The encoding '${name}' is not implemented.`, {
    hint: 'Use UTF-8, UTF-16, ASCII, or a single-byte encoding such as latin-1 or cp1252.',
  });
}

function withMark({ decode, encode }: Codec): Codec {
  return { decode: (bytes) => decode(bytes).replace(/^\ufeff/, ''), encode: (text) => encode(`\ufeff${text}`) };
}

/** A byte that maps to no character is preserved, as in `decodeLossless`. */
function singleByte(name: string, characterOf: (byte: number) => string): Codec {
  const characters = Array.from({ length: 256 }, (_, byte) =>
    characterOf(byte).replace('\ufffd', () => decodeLossless(Buffer.of(byte))),
  );
  const bytes = new Map(characters.map((character, byte) => [character, byte]));
  const byteOf = (character: string): number => {
    const byte = bytes.get(character);
    if (byte !== undefined) return byte;
    throw new ModuleError('encoding-failed', `The character '${character}' cannot be written in ${name}.`);
  };
  return {
    decode: (content) => Array.from(content, (byte) => characters[byte]).join(''),
    encode: (text) => Buffer.from(Array.from(text, byteOf)),
  };
}
