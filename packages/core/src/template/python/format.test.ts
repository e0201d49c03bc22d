import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Float, Tuple } from '../../values/index.js';
import { formatPercent } from './format.js';
import { formatValue } from './format-spec.js';
import { readFloat, readInt } from './numbers.js';

test.each([
  [0.5, '.0f', '0'],
  [1.5, '.0f', '2'],
  [0.125, '.2f', '0.12'],
  [2.675, '.2f', '2.67'],
  [1e22, '.1f', '10000000000000000000000.0'],
  [9.996, '.2e', '1.00e+01'],
  [5e-324, '.1e', '4.9e-324'],
  [1e-5, 'g', '1e-05'],
  [-1234.5, '012,.1f', '-0,001,234.5'],
])('%d in the format %s is %s', (number, spec, text) => {
  expect(formatValue(new Float(number), spec)).toBe(text);
});

test('widths count code points', () => {
  expect(formatPercent('%3s|%.1s', new Tuple(['😀', '😀x']))).toBe('  😀|😀');
});

test('seventeen significant digits read back as the same float', () => {
  const survives = (number) => readFloat(formatValue(new Float(number), '.17g')) === number;

  fc.assert(fc.property(fc.double({ noNaN: true }), survives), { seed: 1 });
});

test('an integer reads back from every base, grouped or not', () => {
  const survives = (number, spec) => BigInt(readInt(formatValue(number, spec), 0)) === number;

  fc.assert(fc.property(fc.bigInt(), fc.constantFrom('d', '_d', '#x', '#_o', '#b'), survives), { seed: 1 });
});
