import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseKeyValues } from './index.js';

test.each([
  ['a=1 b="x y" c=', { a: '1', b: 'x y', c: '' }, ''],
  ["a={{ x | default('p q') }}/z b=c=d", { a: "{{ x | default('p q') }}/z", b: 'c=d' }, ''],
  [String.raw`a="say \"hi\"\n!"`, { a: 'say "hi"\n!' }, ''],
  ['echo  one\ntwo a=1', { a: '1' }, 'echo  one\ntwo'],
  ['echo one \\\ntwo \\ a=1\n', { a: '1' }, 'echo one two'],
  ["# it's fine a=1", { a: '1' }, "# it's fine"],
])('%j is read into pairs and the rest', (text, pairs, rest) => {
  const read = parseKeyValues(text);

  expect([Object.fromEntries(read.pairs), read.rest]).toEqual([pairs, rest]);
});

test('text with no wanted key and no backslash alone or before = comes back untouched', () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'ab= \n\'"\\{}%#') })
    .filter((text) => !/(?:^|\s)\\(?:\s|$)|\\=/.test(text));

  fc.assert(
    fc.property(text, (original) => parseKeyValues(original, () => false).rest === original),
    { seed: 1, numRuns: 1000 },
  );
});
