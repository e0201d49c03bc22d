import { expect, test } from 'vitest';
import { builtinPlugins } from '../../../packages/core/src/template/index.js';
import { DATE_METHODS } from '../../../packages/core/src/template/python/date-methods.js';
import { DICT_METHODS } from '../../../packages/core/src/template/python/dict-methods.js';
import { LIST_METHODS } from '../../../packages/core/src/template/python/list-methods.js';
import { BYTES_METHODS, NUMBER_METHODS } from '../../../packages/core/src/template/python/scalar-methods.js';
import { STRING_METHODS } from '../../../packages/core/src/template/python/string-methods.js';
import { FILTERS, METHODS, OF_COLLECTIONS, TESTS } from './signatures.js';

const { filters, tests } = builtinPlugins();
const shortNames = (table) => [...table.names()].filter((name) => !name.includes('.'));
const methods = [STRING_METHODS, LIST_METHODS, DICT_METHODS, DATE_METHODS, BYTES_METHODS, NUMBER_METHODS].flatMap(
  (table) => [...table.keys()],
);

test.each([
  ['filter', shortNames(filters), [...FILTERS, ...OF_COLLECTIONS], /\| (?:\w+\.)*(\w+)/g],
  ['test', shortNames(tests), [...TESTS, ...OF_COLLECTIONS], /(?: is (?:not )?|select\(')(?:\w+\.)*([\w=!<>]+)/g],
  ['method', methods, METHODS, /\.(\w+)\(/g],
])('every %s has a signature to generate calls from', (_, names, signatures, call) => {
  const called = Array.from(signatures.join('\n').matchAll(call), ([, name]) => name);

  expect(names.length).toBeGreaterThan(50);
  expect(names.filter((name) => !called.includes(name))).toEqual([]);
});
