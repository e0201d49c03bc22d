import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const DIFFER = fileURLToPath(new URL('../differ/main.js', import.meta.url));

test.each(['expressions', 'playbooks'])('generated %s give what they give in Ansible', async (kind) => {
  const args = [DIFFER, '--kind', kind, '--seed', '1', '--shrink', '0'];

  const { stdout } = await promisify(execFile)(process.execPath, args).catch((failure) => failure);

  expect(stdout).toMatch(new RegExp(`^${kind}: \\d+ run, .*, 0 differ otherwise$`, 'm'));
});
