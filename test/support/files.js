import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const HOSTS = 'a\nb\n[all:vars]\nansible_connection=local\n';

/** Writes these files, and the local hosts `a` and `b`. A file that starts with `#!` is executable. */
export function writeProject(folder, files) {
  for (const [name, content] of Object.entries({ hosts: HOSTS, ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content, { mode: String(content).startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** A playbook of one play without facts, from the YAML of its tasks. Its first task is on line 4. */
export function play(tasks, hosts = 'a') {
  return `- hosts: ${hosts}\n  gather_facts: false\n  tasks:\n${tasks.replace(/^(?=.)/gm, '  ')}\n`;
}
