import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DEFAULT_DIALECT } from './dialect.js';
import { Tokenizer } from './tokenizer.js';

function tokensOf(text, { keepsBackslashes = false, ...settings } = {}) {
  const tokenizer = new Tokenizer(text, {
    dialect: { ...DEFAULT_DIALECT, ...settings },
    start: 0,
    keepsBackslashes,
    bare: false,
  });
  const tokens = [];
  for (let token = tokenizer.nextToken(); token.type !== 'end'; token = tokenizer.nextToken()) tokens.push(token);
  return tokens;
}

const valuesOf = (type, ...args) => tokensOf(...args).flatMap((token) => (token.type === type ? [token.value] : []));

test('the braces of a nested dict, or inside a string, do not end the tag', () => {
  expect(tokensOf("{{ {1: {2: '}}'}} }}x").map(({ value }) => value)).toEqual([
    '{{',
    '{',
    '1',
    ':',
    '{',
    '2',
    ':',
    '}}',
    '}',
    '}',
    '}}',
    'x',
  ]);
});

test('digits after a dot are an index, not a fraction', () => {
  expect(valuesOf('number', '{{ a.0.1 + 0.1 + 1_0e3 }}')).toEqual(['0', '1', '0.1', '1_0e3']);
});

test('backslashes are kept only between {{ }}, and only when asked for', () => {
  const text = String.raw`{{ '\n' }}{% '\n' %}`;

  expect(valuesOf('string', text, { keepsBackslashes: true })).toEqual(['\\n', '\n']);
  expect(valuesOf('string', text)).toEqual(['\n', '\n']);
});

test.each([
  ['a \n{{- x -}} \nb', {}, ['a', 'b']],
  ['{% x %}\n\na', {}, ['\na']],
  ['{% x +%}\na{# c #}\nb', {}, ['\na', 'b']],
  ['{% x %}\na', { trim_blocks: false }, ['\na']],
  ['a\n  {% x %}  {% y %}\n  {%+ z %}\n  {{ v }}', { lstrip_blocks: true }, ['a\n', '  ', '  ', '  ']],
  ['{% raw %}{{ a }}{% x %}{% endraw %}#} %}', {}, ['{{ a }}{% x %}', '#} %}']],
  ['a\nb', { newline_sequence: '\r\n' }, ['a\r\nb']],
])('%j with %j keeps the right text', (text, settings, data) => {
  expect(valuesOf('data', text, settings)).toEqual(data);
});

test('anything inside raw comes out as it went in', () => {
  const text = fc.string({ unit: fc.constantFrom(...'{}%#- \n\'"a\\'), minLength: 1 });
  const survives = (inner) => valuesOf('data', `{% raw %}${inner}{% endraw %}`).join('') === inner;

  fc.assert(fc.property(text, survives), { seed: 1 });
});
