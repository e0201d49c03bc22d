import { readFileSync } from 'node:fs';
import { ParseError, Position, reasonOf, type Source, TsibleError } from '../errors/index.js';

const UTF8 = new TextDecoder('utf-8', { fatal: true });

export function readBytes(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (cause) {
    throw new TsibleError('file-unreadable', `Could not read '${path}': ${reasonOf(cause)}.`, { cause });
  }
}

/** A project file as text, without a byte order mark and with Unix line ends. */
export function toSource(path: string, bytes: Uint8Array, secret = false): Source {
  try {
    return { path, text: UTF8.decode(bytes).replace(/\r\n?/g, '\n'), secret };
  } catch (cause) {
    const text = Buffer.from(bytes).toString();
    throw new ParseError('not-utf8', `'${path}' is not UTF-8 text.`, {
      position: new Position({ path, text, secret: true }, text.indexOf('\ufffd')),
      hint: 'Save the file with the UTF-8 encoding.',
      cause,
    });
  }
}
