import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Dict, Float, parseLiteral, repr, Tuple, toInt } from './index.js';

test.each([
  ["[1, 'a',]  # note", "[1, 'a']"],
  ['{"a": (None,), 2: -1_0.5e1}', "{'a': (None,), 2: -105.0}"],
  ['1, 0x1F', '(1, 31)'],
  [String.raw`r'\d' '\x41\d'`, String.raw`'\\dA\\d'`],
])('%s is read as %s', (text, value) => {
  expect(repr(parseLiteral(text))).toBe(value);
});

test.each(['', 'word', 'true', '[1', '1 + 1', '010', '{[1]: 2}', "open('x')"])('%j is not a literal', (text) => {
  expect(parseLiteral(text)).toBeUndefined();
});

test('every value reads back from its repr', () => {
  const float = fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => new Float(number));
  const scalar = fc.oneof(
    fc.constant(null),
    fc.boolean(),
    fc.bigInt().map(toInt),
    float,
    fc.string({ unit: 'binary' }),
  );
  const { value } = fc.letrec((tie) => ({
    items: fc.array(tie('value'), { maxLength: 3 }),
    value: fc.oneof(
      { maxDepth: 3 },
      scalar,
      tie('items'),
      tie('items').map((items) => new Tuple(items)),
      fc.array(fc.tuple(scalar, tie('value')), { maxLength: 3 }).map((entries) => new Dict(entries)),
    ),
  }));

  fc.assert(
    fc.property(value, (original) => repr(parseLiteral(repr(original))) === repr(original)),
    { seed: 1 },
  );
});
