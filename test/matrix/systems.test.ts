// Hosts of the system that LAB_ROOT names, beside Ansible. `npm run test:matrix` runs this for each system.
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ANSIBLE_BIN } from '../support/ansible.js';
import { play, project } from '../support/project.js';
import { startNamespaces } from '../support/real-hosts.js';
import { parseRecap } from '../support/recap.js';

const CONVERGE = fileURLToPath(new URL('../../bench/converge.yml', import.meta.url));
/** These change from one second to the next, or describe the process that gathers them. */
const VOLATILE =
  /^(?:date_time|env|loadavg|uptime_seconds|memfree_mb|memory_mb|swapfree_mb|python|mounts|discovered_interpreter_python)$/;

let lab: Awaited<ReturnType<typeof startNamespaces>>;
beforeAll(async () => {
  lab = await startNamespaces(1);
});
afterAll(() => lab?.stop());

async function run(tool, playbook, { folder, env } = project({})) {
  const program = tool === 'ansible' ? `${ANSIBLE_BIN}/ansible-playbook` : 'tsible-playbook';
  const options = { cwd: folder, env: { ...env, ANSIBLE_PIPELINING: '1', LANG: 'C.UTF-8' } };
  const running = promisify(execFile)(program, ['-i', lab.inventory, '-e', `tool=${tool}`, playbook], options);
  running.child.stdin.end();
  const { stdout } = await running.catch((error) => Promise.reject(new Error(`${error.stdout}${error.stderr}`)));
  return parseRecap(stdout).h1;
}

test('Ansible finds nothing to change after converge.yml', async () => {
  const ours = await run('tsible', CONVERGE);

  const theirs = await run('ansible', CONVERGE);

  expect([ours.changed > 0, theirs.changed]).toEqual([true, 0]);
});

test('the facts that both gather are equal', async () => {
  const tasks = `- {setup: , become: true}
- copy: {content: "{{ ansible_facts | to_json }}", dest: "{{ playbook_dir }}/{{ tool }}.json"}
  delegate_to: localhost
  vars: {ansible_python_interpreter: /usr/bin/python3}`;
  const made = project({ 'facts.yml': play(tasks, 'all') });
  for (const tool of ['tsible', 'ansible']) await run(tool, 'facts.yml', made);

  const [ours, theirs] = ['tsible', 'ansible'].map((tool) =>
    JSON.parse(readFileSync(`${made.folder}/${tool}.json`, 'utf8')),
  );

  const names = Object.keys(ours).filter((name) => name in theirs && !VOLATILE.test(name));
  const picked = (facts) =>
    Object.fromEntries(
      names.map((name) => [
        name,
        /^(?:interfaces|virtualization_tech_guest)$/.test(name) ? facts[name].toSorted() : facts[name],
      ]),
    );
  expect(names.length).toBeGreaterThan(80);
  expect(picked(ours)).toEqual(picked(theirs));
});

test('a password for sudo is asked for, and a wrong one is refused', async () => {
  const made = project({
    'sudo.yml': play(
      '- {command: id -u, become: true, vars: {ansible_user: guarded, ansible_become_password: secret}}\n- {ping: , become: true, ignore_errors: true, vars: {ansible_user: guarded, ansible_become_password: wrong}}',
      'all',
    ),
  });

  expect(await run('tsible', 'sudo.yml', made)).toMatchObject({ changed: 1, ignored: 1 });
});
