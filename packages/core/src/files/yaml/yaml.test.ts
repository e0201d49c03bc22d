import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dict, Float, repr, Template } from '../../values/index.js';
import { Keyring, Loader, parseYamlData, positionOf, positionOfKey } from '../index.js';

function load(text, warn = () => {}) {
  return new Loader({ keyring: new Keyring(), duplicateKeys: 'warn', warn }).parse({ path: 'f.yml', text });
}

function faultIn(text) {
  try {
    load(text);
  } catch (error) {
    return { message: error.message, hint: error.hint, at: String(error.position) };
  }
}

test('only text with template markers, and outside !unsafe, becomes a template', () => {
  const loaded = load('a: "{{ x }}"\nb: plain\nc: !unsafe ["{{ x }}"]\n"{{ key }}": 1\n');

  expect(loaded.get('a')).toBeInstanceOf(Template);
  expect([loaded.get('b'), loaded.get('c'), loaded.keys()[3]]).toEqual(['plain', ['{{ x }}'], '{{ key }}']);
});

test('keys, values and list items know their line and column, also when merged in', () => {
  const loaded = load('base: &b\n  shared: 1\nother:\n  <<: *b\n  list:\n    - x\n    -   y\n');
  const other = loaded.get('other');

  expect(String(positionOfKey(other, 'shared'))).toBe('f.yml:2:3');
  expect(String(positionOf(other, 'shared'))).toBe('f.yml:2:11');
  expect(String(positionOf(other.get('list'), 1))).toBe('f.yml:7:9');
});

test('a quoted scalar and a flow collection may go on at any indentation', () => {
  expect(repr(load('a:\n  b: "one\ntwo"\n  c: [1,\n2]\n'))).toBe("{'a': {'b': 'one two', 'c': [1, 2]}}");
});

test('a repeated key keeps the last value, and warns where it stands', () => {
  const warnings = [];

  const loaded = load('a: 1\na: 2\n', (message, position) => warnings.push(`${position} ${message}`));

  expect(loaded.get('a')).toBe(2);
  expect(warnings).toEqual(["f.yml:2:1 The key 'a' is given twice; the last value is used."]);
});

test.each([
  ['a:\n\tb: 1\n', 'f.yml:2:1', /spaces, not tabs/],
  ['a: {{ x }}\n', 'f.yml:1:4', /quotes around a value that starts with \{\{/],
  ['a: {{ x }} b\n', 'f.yml:1:12', /quotes around a value that starts with \{\{/],
  ['a: b: c\n', 'f.yml:1:4', /contains ': '/],
  ['a: !secret x\n', 'f.yml:1:12', /!vault and !unsafe/],
  ['a: 2021-13-01\n', 'f.yml:1:4', /keep it as text/],
  ['a: 1\n---\nb: 2\n', 'f.yml:2:1', /Remove this/],
])('%j is refused with its place and a remedy', (text, at, hint) => {
  expect(faultIn(text)).toMatchObject({ at, hint: expect.stringMatching(hint) });
});

test('a no-break space after a key, which makes the line one string, gets a warning', () => {
  const warnings = [];

  load('vars:\n  zone:\u00a0eu\n', (message, position) => warnings.push(`${position} ${message}`));

  expect(warnings).toEqual([expect.stringMatching(/^f.yml:2:3 .*no-break space/)]);
});

test('JSON is read as JSON, in which 1e3 is a float', () => {
  expect(load('{"a": 1e3}').get('a')).toEqual(new Float(1000));
  expect(load('{a: 1e3}').get('a')).toBe('1e3');
});

test('data is never trusted', () => {
  expect(parseYamlData('a: "{{ x }}"\n---\n2')).toEqual([expect.any(Dict), 2]);
  expect(parseYamlData('a: "{{ x }}"')[0].get('a')).toBe('{{ x }}');
});

test('any text either loads or is refused with a position', () => {
  const pieces = fc.constantFrom(
    'a',
    ': ',
    '- ',
    '\n',
    '  ',
    '[',
    ']',
    '{',
    '}',
    ',',
    '"',
    "'",
    '&x ',
    '*x',
    '<<',
    '|',
    '>',
    '!!int ',
    '? ',
    '#',
    '0x',
    '1:2',
    '---',
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 14 }), (parts) => {
      const fault = faultIn(parts.join(''));
      expect(fault?.at ?? 'f.yml:0:0').toMatch(/^f\.yml:\d+:\d+$/);
    }),
    { seed: 1, numRuns: 1500 },
  );
});
