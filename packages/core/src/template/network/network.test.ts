import { isIP } from 'node:net';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseNetwork } from './network.js';

test.each([
  ['2001:DB8:0:0:1:0:0:1', '2001:db8::1:0:0:1/128'],
  ['10:0:0:1:0:0:0:100/64', '10:0:0:1::100/64'],
  ['10.0.0.1/255.255.0.0', '10.0.0.1/16'],
  ['10.0.0.1/0.0.0.255', '10.0.0.1/24'],
])('%s is written as %s', (text, normal) => {
  expect(String(parseNetwork(text))).toBe(normal);
});

test.each(['0x7f.1', '010.0.0.1', '10.0.0.1/255.0.255.0', '10.0.0.1/8/8', '1::2::3', '1:2:3:4::5:6:7:8'])(
  '%s is refused',
  (text) => {
    expect(parseNetwork(text)).toBeUndefined();
  },
);

test('an address is written in a form that Node accepts and that reads back the same', () => {
  const survives = (text) => {
    const network = parseNetwork(text);
    return isIP(network.format()) === network.version && parseNetwork(network.format()).address === network.address;
  };

  fc.assert(fc.property(fc.oneof(fc.ipV4(), fc.ipV6()), survives), { seed: 1, numRuns: 500 });
});
