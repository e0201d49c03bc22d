import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dict, Float, parseJson, toJson } from './index.js';

test('floats, large integers and the order of keys survive a reading', () => {
  const text = '{"9": 1.0, "1": 9007199254740993, "__proto__": [NaN, -Infinity]}';

  expect(toJson(parseJson(text))).toBe(text);
});

test.each([
  ['', 'a value at line 1, column 1'],
  ['[1,]', 'a value at line 1, column 4'],
  ["{\n'a': 1}", 'a name in double quotes at line 2, column 1'],
  ['"a\tb"', 'a string without control characters'],
  ['01', 'the end of the text'],
])('%j is refused with its cause', (text, cause) => {
  expect(() => parseJson(text)).toThrow(cause);
});

test('keys become text, and are sorted as text', () => {
  expect(toJson(Dict.of([9, 'é'], [10, new Float(1e16)], [null, []]), { sortKeys: true })).toBe(
    '{"10": 1e+16, "9": "\\u00e9", "null": []}',
  );
});

test('what is written means the same to JSON.parse, and reads back the same', () => {
  const survives = (data, indent) => {
    const text = toJson(parseJson(JSON.stringify(data)), { indent });
    return JSON.stringify(JSON.parse(text)) === JSON.stringify(data) && toJson(parseJson(text), { indent }) === text;
  };

  fc.assert(fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom(undefined, '', '  '), survives), {
    seed: 1,
  });
});
