import { isUtf8 } from 'node:buffer';

const ESCAPE_BASE = 0xdc00;
const WELL_FORMED_OR_STRAY =
  /((?:[^\x80-\xff]|[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}){1,4096})|[\x80-\xff]/g;

/** Splits text so that each odd piece is one escaped byte. */
export const ESCAPED_BYTE = /([\udc80-\udcff])/u;

/** Python's `surrogateescape`: a byte that is not UTF-8 becomes a lone surrogate, which `encodeLossless` turns back. */
export function decodeLossless(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes
    .toString('latin1')
    .replace(WELL_FORMED_OR_STRAY, (found, wellFormed?: string) =>
      wellFormed ? Buffer.from(found, 'latin1').toString() : String.fromCharCode(ESCAPE_BASE + found.charCodeAt(0)),
    );
}

export function encodeLossless(text: string): Buffer {
  if (!ESCAPED_BYTE.test(text)) return Buffer.from(text);
  const pieces = text.split(ESCAPED_BYTE);
  return Buffer.concat(
    pieces.map((piece, at) => (at % 2 === 0 ? Buffer.from(piece) : Buffer.of(piece.charCodeAt(0) - ESCAPE_BASE))),
  );
}
