import { spawn } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ANSIBLE_BIN } from '../../support/ansible.js';
import { normalise } from './normalise.js';

export const TSIBLE = fileURLToPath(new URL('../../../node_modules/.bin/tsible', import.meta.url));
const SANDBOX = [fileURLToPath(new URL('../../lab/hosts', import.meta.url)), 'sandbox'];
const TRACE = { NODE_OPTIONS: `--import=${new URL('trace.js', import.meta.url)}` };

/**
 * Runs a case in a fresh folder. `tool` is the path of `tsible` or `ansible`, beside its sibling commands.
 * `ran` lists the native modules that ran, as `MODULE`, and the options that they were given, as `MODULE OPTION`.
 */
export async function executeCase(testCase, tool = TSIBLE, settings = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'conformance-')));
  const [work, home] = [`${root}/work`, `${root}/home`];
  const trace = openSync(`${root}/trace`, 'a');
  try {
    chmodSync(root, 0o755);
    mkdirSync(home);
    writeFiles(testCase.files, work);
    // Any other case proves tsible's own code, also where Ansible is installed.
    const bridge = { TSIBLE_BRIDGE: testCase.needsAnsible ? ANSIBLE_BIN : 'off' };
    const variables = Object.entries({ ...environment(tool, home), ...bridge, ...TRACE, ...settings }).map((pair) =>
      pair.join('='),
    );
    const argv = ['env', '-i', ...variables, 'sh', '-c', `umask 022; cd "$0" || exit 99\n${testCase.cmd}`, work];
    const { stdout, stderr, status } = await run(
      testCase.needsSandbox || process.env.LAB_ROOT ? [...SANDBOX, ...argv] : argv,
      testCase.timeoutSeconds,
      trace,
    );
    const actual = `${normalise(stdout.replaceAll(work, '<dir>').replaceAll(home, '<home>'))}exit ${status}\n`;
    const ran = [...new Set(readFileSync(`${root}/trace`, 'utf8').match(/.+/g))];
    return { actual, status, stderr, ran };
  } finally {
    closeSync(trace);
    rmSync(root, { recursive: true, force: true, maxRetries: 3 });
  }
}

function writeFiles(files, folder) {
  for (const [title, text] of files) {
    const path = join(folder, title.replace(/ \+x$/, ''));
    if (!path.startsWith(`${folder}/`)) throw new Error(`file outside the case: ${title}`);
    mkdirSync(dirname(path), { recursive: true, mode: 0o755 });
    writeFileSync(path, text, { mode: title.endsWith(' +x') ? 0o755 : 0o644 });
  }
}

function environment(tool, home) {
  return {
    PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`,
    HOME: home,
    LANG: 'C.UTF-8',
    LC_ALL: 'C.UTF-8',
    TZ: 'UTC',
    NO_COLOR: '1',
    ANSIBLE_NOCOLOR: '1',
    ANSIBLE_NOCOWS: '1',
    ANSIBLE_PYTHON_INTERPRETER: '/usr/bin/python3',
    ANSIBLE_ASYNC_DIR: `${home}/.ansible_async`,
    PLAYBOOK: `${tool}-playbook`,
    ADHOC: tool,
    INVENTORY: `${tool}-inventory`,
    VAULT: `${tool}-vault`,
  };
}

function run([program, ...args], timeoutSeconds, trace) {
  // The trace is descriptor 9, because a file that is opened by name in the sandbox is discarded with it.
  const stdio = ['ignore', 'pipe', 'pipe', ...Array(6).fill('ignore'), trace];
  const child = spawn(program, args, { stdio, detached: true });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      resolve({ ...output, status: 'timeout' });
      process.kill(-child.pid, 'SIGKILL');
    }, timeoutSeconds * 1000);
    child.on('error', reject).on('close', (code, signal) => {
      clearTimeout(timer);
      resolve({ ...output, status: code ?? signal });
    });
  });
}
