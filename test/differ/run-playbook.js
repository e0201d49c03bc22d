import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { writeProject } from '../support/files.js';

const TIMEOUT_MS = 20 * 60_000;

/** Writes `files` to a fresh folder, which exists until `work(folder)` has ended. */
export async function withProject(files, work) {
  const folder = createProject(files);
  try {
    return await work(folder);
  } finally {
    removeProject(folder);
  }
}

export function createProject(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'differ-')));
  writeProject(folder, files);
  return folder;
}

export function removeProject(folder) {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** The same for both tools. The bridge is off, or tsible could pass by asking Ansible. */
export function environment(home) {
  return {
    PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`,
    HOME: home,
    LC_ALL: 'C.UTF-8',
    TZ: 'UTC',
    ANSIBLE_NOCOLOR: '1',
    ANSIBLE_NOCOWS: '1',
    ANSIBLE_PYTHON_INTERPRETER: '/usr/bin/python3',
    TSIBLE_BRIDGE: 'off',
  };
}

/** Runs the tool's playbook command in `folder`. The folder's path is `<dir>` in the output. */
export async function runPlaybook(tool, folder, args, env = {}) {
  const child = spawn(join(tool.bin, `${tool.name}-playbook`), args, {
    cwd: folder,
    env: { ...environment(folder), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
  });
  const [stdout, stderr, [code, signal]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { status: code ?? signal, stdout: stdout.replaceAll(folder, '<dir>'), stderr };
}
