import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { localHost, runModule } from '@tsible/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { command, shell } from './command.js';
import { timings } from './outcome.js';
import { raw } from './raw.js';
import { script } from './script.js';

function setUp(files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'tsible-command-')));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  const host = localHost({ directory, environment: { WORD: 'a b', TMPDIR: directory } });
  onTestFinished(() => host.close().then(() => rmSync(directory, { recursive: true })));
  return { host, directory, controller: { findFile: (_folder, name) => join(directory, name) } };
}

test.each([
  [command, 'printf [%s] $WORD', '[a b]'],
  [shell, 'printf [%s] $WORD', '[a][b]'],
  [raw, 'echo $WORD', 'a b\n'],
  [script, 'show.sh $WORD', '[a][b]'],
])('$name takes one round trip', async (module, text, stdout) => {
  const { host, controller } = setUp({ 'show.sh': '#!/bin/sh -e\nprintf [%s] "$@"' });
  const result = await runModule(module, { host, controller, params: { _raw_params: text } });
  expect(result).toMatchObject({ changed: true, rc: 0, stdout });
  expect(host.roundTrips).toBe(1);
});

test('a command held back by its guard takes one round trip', async () => {
  const { host, directory } = setUp({ 'a b.log': '' });
  const result = await runModule(command, { host, params: { cmd: 'touch ran', creates: 'a *.log' } });
  expect(result).toMatchObject({ changed: false, rc: 0 });
  expect([host.roundTrips, existsSync(join(directory, 'ran'))]).toEqual([1, false]);
});

test('a guard is never run as shell text', async () => {
  const { host, directory } = setUp();
  await runModule(command, { host, params: { cmd: 'true', removes: '*`touch ran`; touch ran' } });
  expect(readdirSync(directory)).toEqual([]);
});

test('a script leaves no file behind, also when it fails', async () => {
  const { host, directory, controller } = setUp({ 'fail.sh': 'exit 3' });
  expect(await runModule(script, { host, controller, params: { cmd: 'fail.sh' } })).toMatchObject({
    rc: 3,
    failed: true,
  });
  expect(readdirSync(directory)).toEqual(['fail.sh']);
});

test('a script with Windows line endings is refused, with the cause', async () => {
  const { host, controller } = setUp({ 'dos.sh': '#!/bin/sh\r\necho hi\r\n' });
  await expect(runModule(script, { host, controller, params: { cmd: 'dos.sh' } })).rejects.toThrow('line ending');
});

test('a duration prints as in Python', () => {
  expect(timings(0, 3_723_004).delta).toBe('1:02:03.004000');
});
