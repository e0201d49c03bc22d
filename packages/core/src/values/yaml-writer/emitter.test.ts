import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Dict, fromPlain, toYaml } from '../index.js';

test('text of several lines can be written as a block, and other text stays plain', () => {
  const value = Dict.from({ lines: 'a\nb\n', word: 'c' });

  expect(toYaml(value, { multilineStyle: '|', defaultFlowStyle: false })).toBe('lines: |\n  a\n  b\nword: c\n');
});

test('without allowUnicode, all but ASCII is escaped', () => {
  expect(toYaml('é\xa0中', { allowUnicode: false })).toBe('"\\xE9\\_\\u4E2D"\n');
});

test('another YAML library reads back what was written, however it is wrapped', () => {
  const text = fc.string({ unit: fc.constantFrom('word', ' ', ' ', '\n', '\t', ...':#-,[{\'"\\é'), maxLength: 30 });
  const data = fc.dictionary(text, fc.oneof(text, fc.array(text), fc.integer()), { noNullPrototype: true });
  const style = fc.record({
    indent: fc.integer({ min: 2, max: 6 }),
    width: fc.integer({ min: 15, max: 40 }),
    defaultFlowStyle: fc.constant(false),
  });
  const survives = (original, options) => {
    expect(parse(toYaml(fromPlain(original), options))).toEqual(original);
  };

  fc.assert(fc.property(data, style, survives), { seed: 1, numRuns: 60 });
});
