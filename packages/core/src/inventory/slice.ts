import { createHash } from 'node:crypto';
import { UsageError } from '../errors/index.js';

/** One of `count` shares of an inventory. `index` is from 1. */
export interface Slice {
  readonly index: number;
  readonly count: number;
}

export function parseSlice(text: string): Slice {
  const [, index = 0, count = 0] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new UsageError('slice-invalid', `The slice '${text}' is not I/N with I from 1 to N.`, {
    hint: 'The first of four is 1/4, and the last 4/4.',
  });
}

export function sliceText({ index, count }: Slice): string {
  return `${index}/${count}`;
}

/**
 * It goes by the name alone, so slices that read a changing inventory at different times still share no host. Every
 * release must deal the same way, since the slices of one run may be of two.
 */
export function sliceOf(host: string, count: number): number {
  return (createHash('sha256').update(host).digest().readUIntBE(0, 6) % count) + 1;
}
