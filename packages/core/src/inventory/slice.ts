import { createHash } from 'node:crypto';
import { UsageError } from '../errors/index.js';

/** One of `count` parts of an inventory. `index` starts at 1. */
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
 * Assigns a host to a slice by its name alone, so that slices stay disjoint even if they read a changing inventory at
 * different times. This must never change, since the slices of one run may use different releases.
 */
export function sliceOf(host: string, count: number): number {
  return (createHash('sha256').update(host).digest().readUIntBE(0, 6) % count) + 1;
}
