import { tmpdir } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { TextSpool } from './spool.js';

test.each([tmpdir(), '/nonexistent'])(
  'text of several megabytes comes back whole with the temporary folder %s',
  (folder) => {
    vi.stubEnv('TMPDIR', folder);
    const spool = new TextSpool();
    onTestFinished(() => {
      spool.close();
      vi.unstubAllEnvs();
    });
    const texts = ['a', 'é€'.repeat(500_000), 'z'];
    for (const text of texts) spool.add(text);

    const pieces = [];
    spool.replay(1, spool.length, (piece) => pieces.push(piece));

    expect(pieces.join('') === texts.slice(1).join('')).toBe(true);
  },
);
