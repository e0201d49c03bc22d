import { expect, test } from 'vitest';
import { Screen } from './screen.js';

function printed(text, abilities) {
  let all = '';
  const output = { out: (part) => (all += part), columns: 0, hasColor: false, isTerminal: false, ...abilities };
  new Screen(output, { errorColor: 'bright red' }).line(text, 'error');
  return all;
}

test("a terminal is shown a host's control sequences as text", () => {
  expect(printed('a\x1b[2J\rb\x9b\tc\r\n', { isTerminal: true })).toBe('a\\x1b[2J\\x0db\\x9b\tc\n');
});

test('a pipe gets the bytes as they are', () => {
  expect(printed('a\x1b[2J\r', {})).toBe('a\x1b[2J\r\n');
});

test('each line is coloured on its own', () => {
  expect(printed('a\nb', { hasColor: true })).toBe('\x1b[1;31ma\x1b[0m\n\x1b[1;31mb\x1b[0m\n');
});
