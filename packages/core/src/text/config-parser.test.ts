import { expect, test } from 'vitest';
import { configValues, parseConfig } from './index.js';

function read(text, rules) {
  const sections = configValues(parseConfig(text, rules), (value) => value);
  return Object.fromEntries(Array.from(sections, ([name, values]) => [name, Object.fromEntries(values)]));
}

// The expected values are those of Python's configparser.
test.each([
  ['a blank line inside a continued value is kept', '[s]\na = 1\n\n  2\nb: 3\n', { a: '1\n\n2', b: '3' }],
  ['blank lines after a value are dropped', '[s]\na = 1\n  2\n\n\nb = 3\n\n', { a: '1\n2', b: '3' }],
  ['a comment inside a continued value leaves no line', '[s]\na =\n  1\n# no\n  ; no\n  2', { a: '\n1\n2' }],
  ['options may all be indented alike', '[s]\n  a = 1\n  b = 2\n   [t]', { a: '1', b: '2\n[t]' }],
  ['the first delimiter ends the key', '[s]\nUrl: a=b ; c', { url: 'a=b ; c' }],
  ['CRLF reads as LF', '[s]\r\na = 1\r\n\r\n\t2\r\n', { a: '1\n\n2' }],
  ['repeated sections merge, and the last value wins', '[s]\na = 1\nb = 2\n[s]\na = 3', { a: '3', b: '2' }],
])('%s', (_, text, values) => {
  expect(read(text)).toEqual({ s: values });
});

test('the rules allow inline comments, keys in their own case and keys without values', () => {
  const rules = { inlineComments: true, caseSensitive: true, allowNoValue: true };
  expect(read('[s] ; no\nKey = a;b ; no\nflag\n', rules)).toEqual({ s: { Key: 'a;b', flag: null } });
});

test.each([
  ['a = 1', { fault: 'no-section', subject: 'a', offset: 0 }],
  ['[s]\n flag', { fault: 'no-value', subject: 'flag', offset: 5 }],
  ['[s]\na = 1\nA = 2', { fault: 'repeated', subject: 'a', offset: 10 }],
  ['[s]\n[s]', { fault: 'repeated', subject: 's', offset: 4 }],
])('%j is refused, with the place', (text, error) => {
  expect(() => parseConfig(text, { strict: true })).toThrow(expect.objectContaining(error));
});
