import fc from 'fast-check';
import { expect, test } from 'vitest';
import { unifiedDiff } from './diff.js';

function patch(before, diff) {
  const after = [];
  let taken = 0;
  for (const line of diff) {
    const [, start, length] = /^@@ -(\d+)(?:,(\d+))?/.exec(line) ?? [];
    if (start !== undefined) {
      const first = length === '0' ? Number(start) : Number(start) - 1;
      after.push(...before.slice(taken, first));
      taken = first;
    } else {
      if (!line.startsWith('+')) expect(before[taken++]).toBe(line.slice(1));
      if (!line.startsWith('-')) after.push(line.slice(1));
    }
  }
  return [...after, ...before.slice(taken)];
}

test('a diff applied to the old lines gives the new', () => {
  const lines = fc.array(fc.constantFrom('a\n', 'b\n', 'c\n', 'd\n'), { maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(lines, lines, fc.nat(3), (before, after, context) => {
      expect(patch(before, unifiedDiff(before, after, context))).toEqual(after);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('changes more than two contexts apart get a hunk each', () => {
  const diff = unifiedDiff([...'1234567'], [...'x23456y'], 2);

  expect(diff.filter((line) => line.startsWith('@@'))).toEqual(['@@ -1,3 +1,3 @@\n', '@@ -5,3 +5,3 @@\n']);
});
