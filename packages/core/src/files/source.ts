import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { checkLimit, ParseError, Position, reasonOf, type Source, TsibleError } from '../errors/index.js';

const UTF8 = new TextDecoder('utf-8', { fatal: true });

export function readBytes(path: string): Buffer {
  try {
    const stat = statSync(path);
    checkLimit('file size', stat.size, `The file '${path}'`);
    return stat.isFile() ? readFileSync(path) : readToEnd(path);
  } catch (cause) {
    if (cause instanceof TsibleError) throw cause;
    throw new TsibleError('file-unreadable', `Could not read '${path}': ${reasonOf(cause)}.`, { cause });
  }
}

/** A pipe or a device has no size, and may have no end. */
function readToEnd(path: string): Buffer {
  const descriptor = openSync(path, 'r');
  const buffer = Buffer.alloc(64 * 1024);
  const chunks: Buffer[] = [];
  try {
    for (let total = 0, count = 1; count > 0; total += count) {
      checkLimit('file size', total, `The file '${path}'`);
      count = readSync(descriptor, buffer);
      chunks.push(Buffer.from(buffer.subarray(0, count)));
    }
    return Buffer.concat(chunks);
  } finally {
    closeSync(descriptor);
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
