import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { parseRecap } from '../support/recap.js';

const start = fileURLToPath(new URL('../../scripts/start.js', import.meta.url));

test('the example configures three hosts over SSH, and leaves nothing behind', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tsible start-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const { stdout } = await promisify(execFile)(process.execPath, [start], { env: { ...process.env, TMPDIR: folder } });
  const web = { ok: 6, changed: 3, failed: 0 };
  expect(parseRecap(stdout)).toMatchObject({ web1: web, web2: web, db1: { ok: 3, changed: 2, failed: 0 } });
  expect(stdout).toContain('listen = web2:8082, database = db1:5432');
  expect(readdirSync(folder)).toEqual([]);
});

test("with arguments it is tsible-playbook, and passes on that command's exit code", async () => {
  const run = promisify(execFile)(process.execPath, [start, 'no-such-playbook.yml']);
  await expect(run).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('no-such-playbook.yml') });
});
