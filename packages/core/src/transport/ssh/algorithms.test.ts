import { expect, test } from 'vitest';
import { chooseAlgorithms } from './algorithms.js';

test('group exchange, which blocks for seconds, is asked for last', () => {
  const [slow, quick] = ['diffie-hellman-group-exchange-sha256', 'diffie-hellman-group14-sha256'];
  const config = { option: (name) => (name === 'kexalgorithms' ? `${slow},${quick}` : undefined) };

  const { append } = chooseAlgorithms(config, []).kex;

  expect([quick, slow].map((name, rank) => append[rank].test(name))).toEqual([true, true]);
});
