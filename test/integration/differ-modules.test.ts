import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const DIFFER = fileURLToPath(new URL('../differ/main.js', import.meta.url));

test('generated file, account and package tasks do what they do in Ansible', async () => {
  const args = [DIFFER, '--kind', 'modules', '--seed', '1', '--shrink', '0'];

  const { stdout } = await promisify(execFile)(process.execPath, args).catch((failure) => failure);

  expect(stdout).toMatch(/^modules: \d+ run, .*, 0 differ otherwise$/m);
});
