import { expect, test } from 'vitest';
import { splitPattern } from './patterns.js';
import { expandRanges } from './ranges.js';

test.each([
  ['w[08:10]', ['w08', 'w09', 'w10']],
  ['w[:2:2]', ['w0', 'w2']],
  ['[y:B]-[1:1]', ['y-1', 'z-1', 'A-1', 'B-1']],
])('%s expands', (pattern, names) => {
  expect(expandRanges(pattern)).toEqual(names);
});

test.each(['w[1]', 'w[a:3]', 'w[01:100]', 'w[c:a]', 'w[1:2:0]'])('%s is refused', (pattern) => {
  expect(() => expandRanges(pattern)).toThrow(/The host range/);
});

test('ranges that multiply to too many hosts are refused before they are built', () => {
  expect(() => expandRanges('w[1:2000]-[1:2000]')).toThrow(/limit on inventory size/);
});

test.each([
  ['a:&b:!c', ['a', '&b', '!c']],
  ['web[0:1]:db', ['web[0:1]', 'db']],
  ['fe80::1', ['fe80::1']],
  ['fe80::1, b,', ['fe80::1', 'b']],
])('the pattern %s has its terms', (pattern, terms) => {
  expect(splitPattern(pattern)).toEqual(terms);
});
