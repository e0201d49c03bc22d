import { expect, test } from 'vitest';
import { withEntry, withoutEntry } from './table.js';

test.each(['none', 'swap'])('swap areas named %s are told apart by their source', (name) => {
  const [first, second] = ['/swap1', '/swap2'].map((src) => `${src} ${name} swap sw 0 0\n`);
  const entry = { src: '/swap2', name, fstype: 'swap', opts: 'sw', dump: '0', passno: '0' };

  expect(withEntry(first, entry)).toBe(first + second);
  expect(withoutEntry(first + second, name, '/swap2')).toBe(first);
});
