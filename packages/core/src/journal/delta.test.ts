import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyDelta, deltaOf } from './delta.js';

test('a delta gives its text back, also through JSON', () => {
  const piece = fc.string({ unit: fc.constantFrom('a', 'b', '😀', '"'), maxLength: 80 });
  const property = fc.property(fc.array(fc.tuple(piece, fc.boolean(), fc.boolean())), (pieces) => {
    const base = pieces.flatMap(([text, isInBase]) => (isInBase ? text : [])).join('');
    const text = pieces.flatMap(([text, , isInText]) => (isInText ? text : [])).join('');
    expect(applyDelta(base, JSON.parse(JSON.stringify(deltaOf(base, text))))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('additions in several places cost only themselves', () => {
  const names = Array.from({ length: 300 }, (_, at) => `account-${at}`);
  const base = JSON.stringify({ users: names, admins: names.toReversed() });
  const text = JSON.stringify({ users: [...names, 'new'], admins: ['new', ...names.toReversed()] });
  expect(JSON.stringify(deltaOf(base, text)).length).toBeLessThan(80);
});
