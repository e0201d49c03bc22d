import type { Readable } from 'node:stream';

/** Collects a program's stderr, and returns a function that gives the end of it. */
export function tailOf(stream: Readable): () => string {
  let tail = '';
  stream.on('data', (chunk: Buffer) => {
    tail = (tail + chunk.toString()).slice(-4000);
  });
  return () => tail.replaceAll('\r', '').trim();
}
