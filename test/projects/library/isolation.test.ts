import { execFile } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { makeKey, startEmbeddedHost } from '../../support/embedded-host.js';
import { play, project } from '../../support/project.js';

const TASKS = `
- set_fact: {own: "{{ n | mark }}-{{ lookup('env', 'RUN') }}-{{ word }}"}
- add_host: {name: "added{{ n }}", groups: added}
- shell: echo {{ own }} {{ groups.added | join }} {{ ansible_forks }} {{ 100 | random(seed=n) }} | tee run{{ n }}-{{ inventory_hostname }}
  notify: read
- fail:
  when: n % 3 == 0 and inventory_hostname == 'near'
handlers:
- name: read
  command: cat run{{ n }}-{{ inventory_hostname }}`;

const PROGRAM = `
import { runPlaybook } from 'tsible';
const [folder, port] = process.argv.slice(1);
const far = { ansible_host: '127.0.0.1', ansible_port: Number(port), ansible_ssh_private_key_file: 'key' };
far.ansible_ssh_common_args = '-o UserKnownHostsFile=' + folder + '/known_hosts';
const { signal } = new AbortController();
async function outcome(n) {
  const { exitCode, hosts } = await runPlaybook({
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, RUN: 'env' + n },
    playbook: 'play.yml',
    inventory: { all: { hosts: { near: { ansible_connection: 'local' }, far }, vars: { word: 'word' + n } } },
    extraVars: { n },
    forks: n + 1,
    filters: [{ name: 'mark', apply: (value) => 'filter' + n + value }],
    prompts: { confirmHostKey: () => true },
    signal,
  }).result;
  return [exitCode, Object.entries(hosts).map(([host, { counts, tasks }]) => [host, counts, tasks.map((task) => [task.status, task.result.stdout])])];
}
const state = () => JSON.stringify([process.cwd(), process.env, process.umask(), process.exitCode, process.eventNames()]);
const numbers = Array.from({ length: 20 }, (_, n) => n);
const before = state();
const together = await Promise.all(numbers.map(outcome));
const alone = [];
for (const n of numbers) alone.push(await outcome(n));
console.log(JSON.stringify({ together, alone, isUntouched: state() === before }));`;

test('twenty runs at once give what each gives alone, print nothing, and let the process end', async () => {
  const key = makeKey();
  const { folder } = project({ 'play.yml': play(TASKS.trim(), 'all'), key: key.private });
  const host = await startEmbeddedHost({ directory: folder, authorizedKey: key.public });
  onTestFinished(() => host.close());
  const cwd = fileURLToPath(new URL('../../..', import.meta.url));
  chmodSync(`${folder}/key`, 0o600);

  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '-e', PROGRAM, folder, host.port],
    { cwd },
  );

  const { together, alone, isUntouched } = JSON.parse(stdout);
  expect([stderr, isUntouched]).toEqual(['', true]);
  expect(together).toEqual(alone);
  expect(together.map(([exitCode]) => exitCode).slice(0, 4)).toEqual([2, 0, 0, 2]);
  expect(together[7][1][0][2].at(-1)).toEqual(['changed', expect.stringMatching(/^filter77-env7-word7 added7 8 \d+$/)]);
});
