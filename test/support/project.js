import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { writeProject } from './files.js';

export { play } from './files.js';

const BIN = fileURLToPath(new URL('../../node_modules/.bin', import.meta.url));

/** A folder with a project's files, for the length of a test. */
export function project(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'project-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeProject(folder, files);
  const env = {
    PATH: `${BIN}:${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: folder,
    ANSIBLE_INVENTORY: 'hosts',
    // No test may reach the default Galaxy server. This value is no address, so an install that names no server fails.
    ANSIBLE_GALAXY_SERVER: 'none',
    TSIBLE_BRIDGE: 'off',
  };
  const options = { cwd: folder, env, encoding: 'utf8', timeout: 50_000 };

  /** Runs shell text there. The folder's path is taken out of what it prints. */
  function run(command = 'tsible-playbook play.yml') {
    return described(spawnSync('/bin/sh', ['-c', command], options));
  }

  /** For a command that talks to a server in the test's own process. */
  function runAsync(command) {
    return new Promise((resolve) => {
      execFile('/bin/sh', ['-c', command], options, (error, stdout, stderr) =>
        resolve(described({ status: error?.code ?? 0, stdout, stderr })),
      );
    });
  }

  function described({ status, stdout, stderr }) {
    const [out, err] = [stdout, stderr].map((text) => text.replaceAll(`${folder}/`, ''));
    return { status, stdout: out, stderr: err, output: out + err };
  }

  return { folder, env, run, runAsync, read: (name) => readFileSync(join(folder, name), 'utf8') };
}
