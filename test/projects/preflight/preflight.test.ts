import { existsSync } from 'node:fs';
import { preflight } from 'tsible';
import { expect, test } from 'vitest';
import { embedded } from '../../support/library.js';
import { play } from '../../support/project.js';
import { PLANTED } from './faults.js';

const withFacts = (tasks) => play(tasks).replace('gather_facts: false', 'gather_facts: true');
const inspect = (files) => preflight({ ...embedded(files).options, playbook: 'play.yml' });

test('each planted fault is found in one run, at its file and line, and nothing else is', async () => {
  const { options, folder } = embedded(PLANTED);
  const planted = Object.entries(PLANTED).flatMap(([file, text]) =>
    text.split('\n').flatMap((line, at) => {
      const [, severity, words] = /# (error|warning): (.*)$/.exec(line) ?? [];
      return severity === undefined ? [] : [[`${file}:${at + 1}`, severity, expect.stringContaining(words)]];
    }),
  );
  const byPlace = ([a], [b]) => a.localeCompare(b);

  const { ok, findings } = await preflight({ ...options, playbook: 'play.yml' });

  const found = findings.map(({ position, severity, message }) => [
    `${position?.file.slice(folder.length + 1)}:${position?.line}`,
    severity,
    message,
  ]);
  expect(found.sort(byPlace)).toEqual(planted.sort(byPlace));
  expect([ok, planted.length >= 25]).toEqual([false, true]);
});

test('the command prints each fault, ends with what can run and what to install, and exits with 4', () => {
  const { run } = embedded(PLANTED);

  const { status, stdout } = run('tsible-playbook play.yml --preflight');

  expect(status).toBe(4);
  expect(stdout).toContain(
    "group_vars/all.yml:2:11: error: 'site_hostt' is undefined\n    On db1.\n    It is needed through site_url",
  );
  expect(stdout).toMatch(/tasks: \d+ run natively, 0 through the Python bridge, and \d+ cannot run\.\n/);
  expect(stdout).toMatch(
    /Install ansible-core.*\nInstall: tsible-galaxy collection install community.postgresql\nInstall or write the roles: certbot, firewall\.\n$/,
  );
  expect(JSON.parse(run('tsible-playbook play.yml --preflight --output json').stdout)).toMatchObject({
    version: 1,
    ok: false,
    install: { ansible: true },
  });
});

test.each([
  ['a default', '- debug: {msg: "{{ a.b | lower | default(1) }} {{ a | d(2) }}"}'],
  ['a test', '- debug: {msg: "{{ a if a is defined else 1 }} {% if a is defined %}{{ a }}{% endif %}"}'],
  ['an earlier condition', '- debug: {msg: "{{ a }}"}\n  when: [a is defined, a > 1]'],
  ['a condition that is false', '- debug: {msg: "{{ a }}"}\n  when: inventory_hostname == "other"'],
  ['the condition of its include', '- {include_tasks: uses.yml, when: a is defined}'],
  ['a branch that is not taken', '- debug: {msg: "{{ true | ternary(1, a) }} {{ true or a }}"}'],
  ['an empty loop', '- debug: {msg: "{{ a }}"}\n  loop: []'],
  ['a local of the template', '- debug: {msg: "{% set a = 1 %}{% for b in [a] %}{{ b }}{{ loop.index }}{% endfor %}"}'],
  ['register', '- {command: x, register: a}\n- debug: {msg: "{{ a.stdout }}"}'],
  [
    'set_fact in a file that facts choose',
    '- include_tasks: "{{ ansible_os_family }}.yml"\n- debug: {msg: "{{ chosen }}"}',
  ],
  ['include_vars', '- include_vars: more.yml\n- debug: {msg: "{{ more }}"}'],
  ['a loop variable of an include', '- {include_tasks: uses.yml, loop: [1], loop_control: {loop_var: a}}'],
  ['a prompt', '- debug: {msg: "{{ a }}"}\nvars_prompt: [{name: a}]'],
  ['a group that a task joins', '- group_by: {key: later}\n- debug: {msg: "{{ late }}"}'],
  ['facts', '- debug: {msg: "{{ ansible_distribution }} {{ ansible_facts.x }} {{ hostvars.b.y }}"}'],
  ['first_found', '- debug:\n  with_first_found: ["{{ a }}", more.yml]'],
  ['debug of a variable', '- debug: {var: a}'],
  ['a file on the host', '- copy: {src: /there, dest: /x, remote_src: true}'],
  ['a file that an earlier task fetches', '- fetch: {src: /a, dest: got, flat: true}\n- copy: {src: got, dest: /b}'],
  ['other delimiters', '- template: {src: odd.j2, dest: /x, variable_start_string: "[[", variable_end_string: "]]"}'],
  ['an option from module_defaults', '- file: {state: absent}\nmodule_defaults: {file: {path: /x}}'],
  ["an included role's handler", '- include_role: {name: r}\n- {command: x, notify: from role}'],
])('%s raises no alarm', async (_, tasks) => {
  const { findings } = await inspect({
    'play.yml': withFacts(tasks),
    'uses.yml': '- debug: {msg: "{{ a }}"}',
    'Debian.yml': '- set_fact: {chosen: 1}',
    'more.yml': 'more: 1',
    'group_vars/later.yml': 'late: 1',
    'odd.j2': '{{ broken [[ 1 ]]',
    'roles/r/handlers/main.yml': '- {name: from role, ping: }',
  });

  expect(findings).toEqual([]);
});

test.each([
  ['under a condition on facts', '- debug: {msg: "{{ a }}"}\n  when: ansible_os_family == "Debian"'],
  ['that is ignored', '- debug: {msg: "{{ a }}"}\n  ignore_errors: true'],
  ['that is rescued', '- block: [{copy: {src: absent, dest: /x}}]\n  rescue: [{ping: }]'],
  ['after a set_fact of any name', '- set_fact: {"{{ inventory_hostname }}_x": 1}\n- debug: {msg: "{{ a_x }}"}'],
  [
    'after a build on the controller',
    '- {command: {argv: [make]}, delegate_to: localhost}\n- copy: {src: out/app, dest: /x}',
  ],
  ['after a password lookup', `- debug: {msg: "{{ lookup('password', 'pw') }}"}\n- copy: {src: pw, dest: /x}`],
  ['in the notify of a task that never changes', '- {command: x, changed_when: false, notify: h}'],
  ['that the tags leave out', '- {ping: {dta: x}, tags: never}'],
  ['that failed_when overrules', '- {include_vars: optional.yml, failed_when: false}'],
  ['that creates may spare', '- script: {cmd: absent.sh, creates: /x}'],
  ['in a branch of a template', '- debug: {msg: "{% if ansible_x %}{{ 1 | newer }}{% endif %}"}'],
  ['after variables from a folder elsewhere', '- include_vars: {dir: ../config}\n- debug: {msg: "{{ a }}"}'],
  ['after tasks from elsewhere', '- include_tasks: "../{{ ansible_system }}.yml"\n- debug: {msg: "{{ a }}"}'],
  ['after vars_files from elsewhere', '- debug: {msg: "{{ a }}"}\nvars_files: ["../{{ ansible_system }}.yml"]'],
  ['after tasks that may bring a role', '- include_tasks: "{{ ansible_system }}.yml"\n- {command: x, notify: h}'],
])('a fault %s is only a warning', async (_, tasks) => {
  expect(await inspect({ 'play.yml': withFacts(tasks), 'Linux.yml': '- include_role: {name: r}' })).toMatchObject({
    ok: true,
    findings: [{ severity: 'warning' }],
  });
});

test('a missing collection that only some systems load is a warning, and is still to be installed', async () => {
  const { ok, tasks, install } = await inspect({
    'play.yml': withFacts('- {include_tasks: selinux.yml, when: ansible_selinux.status == "enabled"}'),
    'selinux.yml': '- community.general.seport: {ports: 80}',
  });

  expect([ok, tasks.cannotRun, install.collections]).toEqual([true, 1, ['community.general']]);
});

test('a pattern of hosts that nothing defines is one error, unless a prompt asks for it', async () => {
  const text = '- hosts: "{{ target }}"\n';

  expect((await inspect({ 'play.yml': text })).findings).toMatchObject([
    { severity: 'error', message: expect.stringContaining("'target' is undefined") },
  ]);
  expect((await inspect({ 'play.yml': `${text}  vars_prompt: [{name: target}]` })).findings).toEqual([]);
});

test('a broken task in a play that --limit leaves out is a warning', async () => {
  const { options } = embedded({ 'play.yml': play('- ping: {dta: x}') });

  expect((await preflight({ ...options, playbook: 'play.yml', limit: 'b' })).findings).toMatchObject([
    { severity: 'warning' },
  ]);
});

test('only the first host is sure to need the variables of a run_once task', async () => {
  const files = { 'play.yml': play('- {debug: {msg: "{{ seed }}"}, run_once: true}', 'a,b') };

  expect((await inspect({ ...files, 'host_vars/a.yml': 'seed: 1' })).ok).toBe(true);
  expect((await inspect({ ...files, 'host_vars/b.yml': 'seed: 1' })).ok).toBe(false);
});

test('no lookup that acts is run, and an include that needs one is named as not followed', async () => {
  const tasks = `- include_tasks: "{{ lookup('pipe', 'touch ran') }}"\n- debug:\n  when: lookup('password', 'ran') == ''\n  with_lines: touch ran`;
  const { options, folder } = embedded({ 'play.yml': play(tasks) });

  const { ok, unfollowed } = await preflight({ ...options, playbook: 'play.yml' });

  expect([ok, unfollowed.map(({ line }) => line), existsSync(`${folder}/ran`)]).toEqual([true, [4], false]);
});

test('a file that includes itself is read once', async () => {
  const again = '- {include_tasks: again.yml, when: ansible_x}';

  expect((await inspect({ 'play.yml': play('- include_tasks: again.yml'), 'again.yml': again })).tasks.native).toBe(2);
});

test('the example cluster, with every shipped role, has no fault', () => {
  const example = new URL('../../../inventories/cluster', import.meta.url).pathname;

  const { status, stdout } = embedded().run(`cd '${example}' && tsible-playbook -i hosts.yml site.yml --preflight`);

  expect([status, stdout]).toEqual([0, expect.stringMatching(/^0 errors, 0 warnings\.\n/)]);
});

test("a keyword's fault is judged by its cause, whatever words its value has", async () => {
  const findingsFor = async (strategy) =>
    (await inspect({ 'play.yml': `- {hosts: a, strategy: "${strategy}"}` })).findings.map(({ severity }) => severity);

  expect(await findingsFor('undefined_thing')).toEqual(['error']);
  expect(await findingsFor('{{ chosen_later }}')).toEqual([]);
});
