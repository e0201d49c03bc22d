import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quoteShellWord, splitShellWords } from './index.js';

const word = fc.string({ unit: fc.constantFrom(...'aé😀 \t\n\'"\\$`*~#;=-') });

test.each([
  [`a "b c"d '' \\ e`, ['a', 'b cd', '', ' e']],
  [String.raw`"\$x \" \\" '\'`, ['\\$x " \\', '\\']],
  ['a #b', ['a', '#b']],
])('%s is split as shlex splits it', (text, words) => {
  expect(splitShellWords(text)).toEqual(words);
});

test('comments are dropped only when asked for', () => {
  expect(splitShellWords("a '#b' #c\nd", { comments: true })).toEqual(['a', '#b', 'd']);
});

test.each(['"a', "a'", 'a\\'])('%s is refused', (text) => {
  expect(() => splitShellWords(text)).toThrow(expect.objectContaining({ code: 'unclosed-quote' }));
});

test('quoted words split back into themselves', () => {
  const survive = (words) => {
    expect(splitShellWords(words.map(quoteShellWord).join(' '))).toEqual(words);
  };

  fc.assert(fc.property(fc.array(word), survive), { seed: 1 });
});

test('a real shell reads quoted words as themselves', () => {
  const words = fc.sample(word, { seed: 1, numRuns: 200 });

  const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(quoteShellWord).join(' ')}`], {
    encoding: 'utf8',
  });

  expect(printed.split('\0').slice(0, -1)).toEqual(words);
});
