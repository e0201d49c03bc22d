import { expect, test } from 'vitest';
import { DateValue, Dict, Float, repr, Tuple } from './index.js';
import { decode, encode } from './wire.js';

test('what JSON would lose comes back as it was', () => {
  const time = { hour: 1, minute: 2, second: 3, microsecond: 4, offset: -90 };
  const value = [
    [1, new Float(1), new Float(-0), new Float(Number.NEGATIVE_INFINITY), 2n ** 70n, 'é\udc80', Buffer.of(0, 255)],
    Dict.of([2, 'int'], ['1', 'text'], [new Tuple([1]), null], ['float', Dict.of(['dict', true])]),
    [new DateValue(2024, 2, 29), new DateValue(2024, 2, 29, time)],
  ];

  expect(repr(decode(JSON.parse(JSON.stringify(encode(value)))))).toBe(repr(value));
});

test('text from Python is a template only for a caller that asks', () => {
  expect(decode([{ template: '{{ 1 }}' }])).toEqual(['{{ 1 }}']);
});
