import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { embedded } from '../../support/library.js';
import { play } from '../../support/project.js';

export const log = (word) => `- name: ${word}\n  shell: echo ${word} >> log-{{ inventory_hostname }}`;
export const GATE = '- name: gate\n  shell: test -e open -o {{ inventory_hostname }} != a';
export const PLAIN = [log('one'), log('two'), GATE, log('three')].join('\n');

/** A project whose first run has failed at the gate, which is now open. */
export function stopped(tasks = PLAIN, { hosts = 'a', files = {}, flags = '', setup = ':' } = {}) {
  const project = embedded({ 'play.yml': play(tasks, hosts), ...files });
  expect(project.run(`${setup}; tsible-playbook play.yml --journal j ${flags}`).status).toBe(2);
  writeFileSync(`${project.folder}/open`, '');
  const path = `${project.folder}/j/${readdirSync(`${project.folder}/j`)[0]}`;
  return {
    ...project,
    path,
    journal: () => readFileSync(path, 'utf8'),
    edit: (change) => writeFileSync(`${project.folder}/play.yml`, change(project.read('play.yml'))),
    resume: (more = flags) => project.run(`tsible-playbook play.yml --journal j --resume ${more}`),
  };
}
