import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MarkedStream, newMarker, signalText } from './marked-stream.js';

test('data and signals come apart the same way, wherever the chunks end', () => {
  const marker = newMarker();
  const data = fc.string({
    unit: fc.constantFrom('@', ';', '\0', '\n', 'x', marker.slice(0, 9), `${marker.slice(0, -1)}_`),
  });
  const property = fc.property(fc.array(data, { minLength: 1 }), fc.integer({ min: 1, max: 50 }), (parts, size) => {
    const bytes = Buffer.from(parts.join(signalText(marker, 'end 0')));
    let seen = '';
    const stream = new MarkedStream(marker, {
      data: (chunk) => {
        seen += chunk;
      },
      signal: (words) => {
        seen += `<${words}>`;
      },
    });
    for (let start = 0; start < bytes.length; start += size) stream.push(bytes.subarray(start, start + size));
    stream.flush();
    expect(seen).toBe(parts.join('<end,0>'));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
