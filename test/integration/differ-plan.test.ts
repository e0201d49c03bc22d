import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const DIFFER = fileURLToPath(new URL('../differ/main.js', import.meta.url));

test('a plan of generated file and account tasks foresees what they do', async () => {
  const args = [DIFFER, '--kind', 'plan', '--seed', '1', '--shrink', '0'];

  const { stdout } = await promisify(execFile)(process.execPath, args).catch((failure) => failure);

  expect(stdout).toMatch(/^plan: \d+ run, .*, 0 differ otherwise$/m);
});
