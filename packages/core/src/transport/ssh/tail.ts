import type { Readable } from 'node:stream';

/** Reads a program's complaints as they come, and gives the last of them. */
export function tailOf(stream: Readable): () => string {
  let tail = '';
  stream.on('data', (chunk: Buffer) => {
    tail = (tail + chunk.toString()).slice(-4000);
  });
  return () => tail.replaceAll('\r', '').trim();
}
