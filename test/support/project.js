import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

const BIN = fileURLToPath(new URL('../../node_modules/.bin', import.meta.url));
const HOSTS = 'a\nb\n[all:vars]\nansible_connection=local\n';

/** A folder with these files and the local hosts `a` and `b`, for the length of a test. A file that starts with `#!` is executable. */
export function project(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'project-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries({ hosts: HOSTS, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
  const env = {
    PATH: `${BIN}:${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: folder,
    ANSIBLE_INVENTORY: 'hosts',
    TSIBLE_BRIDGE: 'off',
  };

  /** Runs shell text there. The folder's path is taken out of what it prints. */
  function run(command = 'tsible-playbook play.yml') {
    const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', command], {
      cwd: folder,
      env,
      encoding: 'utf8',
      timeout: 50_000,
    });
    const [out, err] = [stdout, stderr].map((text) => text.replaceAll(`${folder}/`, ''));
    return { status, stdout: out, stderr: err, output: out + err };
  }

  return { folder, env, run, read: (name) => readFileSync(join(folder, name), 'utf8') };
}

/** A playbook of one play without facts, from the YAML of its tasks. Its first task is on line 4. */
export function play(tasks, hosts = 'a') {
  return `- hosts: ${hosts}\n  gather_facts: false\n  tasks:\n${tasks.replace(/^(?=.)/gm, '  ')}\n`;
}
