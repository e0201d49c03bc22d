import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeLossless, encodeLossless } from './lossless.js';

test('any bytes survive being text', () => {
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 4 }),
    fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
  );
  const survives = fc.property(fc.array(piece), (pieces) => {
    expect(encodeLossless(decodeLossless(Buffer.concat(pieces)))).toEqual(Buffer.concat(pieces));
  });
  fc.assert(survives, { seed: 1 });
});

test('what is UTF-8 among other bytes is read as such', () => {
  expect(decodeLossless(Buffer.from([0xc3, 0xa9, 0xe9, 0x61]))).toBe('é\udce9a');
});
