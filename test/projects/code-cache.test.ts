import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

/** The built loader, beside a bundle whose one command prints a word. */
function installation() {
  const folder = mkdtempSync(join(tmpdir(), 'tsible-cache-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  copyFileSync(new URL('../../dist/load-bundle.cjs', import.meta.url), join(folder, 'load-bundle.cjs'));
  writeFileSync(join(folder, 'main.cjs'), "require('./load-bundle.cjs').runCommand('say');");
  return {
    install: (word) =>
      writeFileSync(join(folder, 'tsible.cjs'), `module.exports.commands = { say: () => console.log('${word}') };`),
    run: (umask = '022') =>
      execFileSync('/bin/sh', ['-c', `umask ${umask}; exec "$0" main.cjs`, process.execPath], {
        cwd: folder,
        env: {},
        encoding: 'utf8',
      }),
    cacheModes: () =>
      readdirSync(folder)
        .filter((name) => name.includes('.cache'))
        .map((name) => statSync(join(folder, name)).mode & 0o777),
  };
}

test('a bundle that is replaced by one of the same length runs its new code', () => {
  const { install, run } = installation();
  install('old');
  expect(run()).toBe('old\n');

  install('new');

  expect(run()).toBe('new\n');
});

test.each(['077', '000'])('under umask %s, all can read the code cache and only its owner can write it', (umask) => {
  const { install, run, cacheModes } = installation();
  install('word');

  run(umask);

  expect(cacheModes()).toEqual([0o644]);
});
