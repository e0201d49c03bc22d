import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitIntoBatches } from './batches.js';

test('the last size repeats, and a percentage is of all the hosts', () => {
  expect(splitIntoBatches([1, 2, 3, 4, 5, 6], ['1', '40%'])).toEqual([[1], [2, 3], [4, 5], [6]]);
});

test('every host is in exactly one batch, in order, and no batch is empty', () => {
  const size = fc.tuple(fc.integer({ min: -2, max: 120 }), fc.constantFrom('', '%')).map((parts) => parts.join(''));
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat()), fc.array(size), (hosts, serial) => {
      const batches = splitIntoBatches(hosts, serial);
      expect(batches.flat()).toEqual(hosts);
      expect(batches).not.toContainEqual([]);
    }),
    { seed: 1 },
  );
});
