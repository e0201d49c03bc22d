import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeRegex, regex } from './index.js';

test.each([
  ['a$', 'a\n', 'a'],
  ['a\\Z', 'a\n', undefined],
  ['(?m)^b$', 'a\nb\nc', 'b'],
  ['(?m)^b', 'a\rb', undefined],
  ['a.b', 'a\rb', 'a\rb'],
  ['(?s)a.b', 'a\nb', 'a\nb'],
  ['(?i)straße', 'STRAßE', 'STRAßE'],
  ['b(?i)c', 'BC', 'BC'],
  ['(?i:[a-c]x)y', 'BXY BXy', 'BXy'],
  ['(?x) a \\  b  # note\n +', 'a bb', 'a bb'],
  ['\\w+\\b', 'héé!', 'héé'],
  ['(?a)\\w+', 'héé', 'h'],
  ['[^\\W\\d]+', '12ab_3', 'ab_'],
  ['[]a-]+', 'x]-a', ']-a'],
  ['\\-\\:\\"\\ x{,2}{y}', '-:" xx{y}', '-:" xx{y}'],
  ['(?P<q>["\']).*?(?P=q)', `a "b'c" d`, `"b'c"`],
  ['a++a', 'aaa', undefined],
  ['(?>a|ab)c', 'abc', undefined],
  ['\\101\\x42\\u0043.', 'ABC😀', 'ABC😀'],
])('%s searches %j as Python does', (pattern, text, found) => {
  expect(regex(pattern).search(text)?.text).toBe(found);
});

test.each([
  ['(.*)', '<\\1>', 'ab', '<ab><>'],
  ['x*', '-', 'abxd', '-a-b--d-'],
  ['.*?', '-', 'ab', '-----'],
  ['(?P<n>a)(b)?', '\\g<n>\\2\\g<0>\\n\\.$&', 'a', 'aa\n\\.$&'],
])('%s is replaced by %s as Python does', (pattern, replacement, text, result) => {
  expect(regex(pattern).sub(replacement, text)).toBe(result);
});

test.each(['(', 'a)', '[a', '*a', 'a**', '\\q', '[z-a]', '\\1', '(?<n>a)', 'a{2,1}', 'a\\'])('%s is refused', (bad) => {
  expect(() => regex(bad)).toThrow(/Invalid regular expression/);
});

test('a bad replacement is refused even when nothing matches', () => {
  expect(() => regex('a').sub('\\1', 'b')).toThrow(/no group 1/);
  expect(() => regex('a').sub('\\d', 'b')).toThrow(/bad escape/);
});

test('match is anchored at the start, and fullMatch at both ends', () => {
  expect(regex('b').match('ab')).toBeUndefined();
  expect(regex('a|ab').fullMatch('ab')?.text).toBe('ab');
});

test('split keeps groups, and count limits it', () => {
  expect(regex('(,)|;').split('a,b;c,d', 2)).toEqual(['a', ',', 'b', undefined, 'c,d']);
});

test('nothing matches inside a character of two code units', () => {
  expect(regex('$', { multiline: true }).sub(';', 'a😀\n😀b')).toBe('a😀;\n😀b;');
});

test('an optional group that matches nothing is empty, and not unset', () => {
  expect(regex('a(.*)?(b)?').search('a')?.groups()).toEqual(['', undefined]);
});

test('escaped text matches exactly itself', () => {
  const matchesItself = (text) => regex(escapeRegex(text), { verbose: true }).fullMatch(text)?.text === text;
  fc.assert(fc.property(fc.string({ unit: 'binary-ascii' }), matchesItself), { seed: 1 });
});
