import { existsSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { embedded } from '../../support/library.js';

const HOSTS = ['a', 'b', 'c', 'added'];

/** Logs that a task has run on a host, and prints its name. At the place that `stop` names, it fails or kills the controller. */
const STEP = `#!/bin/sh
read -r place how < stop
case $place in "$1:$2") echo > stop ;; *) how= ;; esac
[ "$how" = fail ] && exit 1
[ "$how" = kill-before ] || echo "$2 $3" >> "log-$1"
case $how in kill-*) kill -9 "$(cat pid)" ;; esac
echo "$1-$2"
`;

const step = (name, detail = '') => `command: ./step {{ inventory_hostname }} ${name} "${detail}"`;

const FILES = {
  hosts: 'a\nb\nc\n[all:vars]\nansible_connection=local\n',
  step: STEP,
  stop: '\n',
  'play.yml': `
- hosts: all
  gather_facts: false
  serial: 2
  pre_tasks:
  - ${step('pre')}
    register: first
    notify: early
  - set_fact: {word: "{{ first.stdout | default('') }}!", ratio: 1.0}
  - include_vars: more.yml
  roles: [base, web]
  tasks:
  - ${step('loop{{ item }}', '{{ word }}')}
    loop: [1, 2, 3]
    register: looped
    notify: restart
  - block:
    - fail:
    rescue:
    - ${step('rescue', '{{ ansible_failed_task.action }}')}
  - block:
    - ${step('body', '{{ ratio }}')}
    always:
    - ${step('always')}
  - include_tasks: "{{ item }}.yml"
    loop: "{{ ['one', 'two'] if inventory_hostname == 'a' else ['two'] }}"
  - meta: flush_handlers
  - ${step('late', '{{ looped.results | length }} {{ lazy }}')}
    notify: restart
  - add_host: {name: added, groups: later, origin: "{{ ratio }}"}
  handlers:
  - name: early
    ${step('early')}
  - name: restart
    ${step('restart')}
    notify: check
  - name: check
    ${step('check')}
- hosts: later
  gather_facts: false
  tasks:
  - ${step('final', '{{ origin }}')}
`,
  'more.yml': 'lazy: "{{ inventory_hostname }}-lazy"',
  'one.yml': `- ${step('one', '{{ item }}')}`,
  'two.yml': `- include_role: {name: extra}\n- ${step('two', '{{ item }}')}`,
  'roles/base/tasks/main.yml': `- ${step('base')}`,
  'roles/web/meta/main.yml': 'dependencies: [base]',
  'roles/web/tasks/main.yml': `- ${step('web')}\n  notify: reload`,
  'roles/web/handlers/main.yml': `- name: reload\n  ${step('reload')}`,
  'roles/extra/tasks/main.yml': `- ${step('extra')}\n  notify: tidy`,
  'roles/extra/handlers/main.yml': `- name: tidy\n  ${step('tidy')}`,
};

const TASKS =
  'pre early base web loop1 loop2 loop3 rescue body always one extra two reload tidy restart check late final'.split(
    ' ',
  );

const logsOf = ({ folder, read }) =>
  Object.fromEntries(
    HOSTS.map((host) => [host, existsSync(`${folder}/log-${host}`) ? read(`log-${host}`).trimEnd().split('\n') : []]),
  );
/** Over all hosts, since `add_host` counts for whichever is first at the time. */
const countsOf = ({ hosts }) =>
  ['ok', 'changed', 'failed', 'rescued'].map((name) =>
    Object.values(hosts).reduce((sum, { counts }) => sum + counts[name], 0),
  );

const known = {};
function uninterrupted() {
  const project = embedded(FILES);
  known.whole ??= project.start().result.then((result) => ({ logs: logsOf(project), counts: countsOf(result) }));
  return known.whole;
}

/** For each task, a seeded choice among the hosts that run it, and of whether it is killed before or after its work. */
const PLACES = fc
  .sample(fc.tuple(fc.constantFrom('a', 'b', 'c'), fc.boolean()), { seed: 9, numRuns: TASKS.length })
  .map(([host, isDone], at) => {
    const task = TASKS[at];
    return { task, host: { one: 'a', final: 'added' }[task] ?? host, isDone: isDone && task !== 'pre' };
  });

test('the playbook runs each of the tasks that are stopped at', async () => {
  const ran = Object.values((await uninterrupted()).logs).flat();

  expect(new Set(ran.map((line) => line.split(' ')[0]))).toEqual(new Set(TASKS));
});

test.each(PLACES)('after $task fails on $host, a resumed run ends as an uninterrupted one', async ({ task, host }) => {
  const project = embedded({ ...FILES, stop: `${host}:${task} fail\n` });
  expect((await project.start({ journal: 'journal' }).result).exitCode).toBe(2);

  // `always` has run a command since the body failed, which may have undone earlier work.
  const resumeUnknown = task === 'body' ? 'skip' : undefined;
  const resumed = await project.start({ journal: 'journal', resume: true, resumeUnknown }).result;

  const logs = logsOf(project);
  const expected = structuredClone((await uninterrupted()).logs);
  // `always` cleans up after the failure, and again after the body. The items after a failed one are not held back.
  if (task === 'body') expected[host].splice(expected[host].indexOf('body 1.0'), 0, 'always ');
  if (task.startsWith('loop')) for (const lines of [logs[host], expected[host]]) lines.sort();
  expect(logs).toEqual(expected);
  expect(countsOf(resumed)).toEqual((await uninterrupted()).counts);
});

test.each(PLACES)(
  'after the controller is killed in $task on $host, a resumed run ends as an uninterrupted one',
  async ({ task, host, isDone }) => {
    const project = embedded({ ...FILES, stop: `${host}:${task} ${isDone ? 'kill-after' : 'kill-before'}\n` });
    writeFileSync(`${project.folder}/run`, 'echo $$ > pid; exec tsible-playbook play.yml --journal journal -f 1');
    expect(project.run('sh run; echo "rc=$?"').stdout).toContain('rc=137');

    await expect(project.start({ journal: 'journal', resume: true }).result).rejects.toMatchObject({
      code: 'journal-unknown',
      message: expect.stringMatching(new RegExp(`:\\d+\\) on ${host}: it had begun[^\\n]*$`)),
    });
    const resumed = await project.start({ journal: 'journal', resume: true, resumeUnknown: isDone ? 'skip' : 'repeat' })
      .result;

    expect({ logs: logsOf(project), counts: countsOf(resumed) }).toEqual(await uninterrupted());
  },
);
