// A resume must not end green while work is undone. Where it cannot know, it refuses and names the task.
import { expect, test } from 'vitest';
import { embedded } from '../../support/library.js';
import { play } from '../../support/project.js';
import { GATE, log, stopped } from './stopped.js';

const indented = (text) => text.replace(/^/gm, '  ');
const block = (sections) =>
  `- ${Object.entries(sections)
    .map(([name, tasks]) => `${name}:\n${indented(tasks.join('\n'))}`)
    .join('\n  ')}`;
const write = (content) => `- name: write\n  copy: {content: "${content}", dest: out}`;

test.each([
  ['a template', '- {name: write, template: {src: t, dest: out}}', 'echo new > t', 't has changed'],
  ['an included template', '- {name: write, template: {src: outer, dest: out}}', 'echo new > t', 't has changed'],
  ['a copied tree', '- {name: write, copy: {src: tree/, dest: .}}', 'echo new > tree/out', 'tree has changed'],
  ['a looked-up file', write("{{ lookup('file', 't') }}"), 'echo new > t', 't has changed'],
  ['a variable', write('{{ outer }}'), 'echo "inner: new" > host_vars/a.yml', "the variable 'inner' has changed"],
  ['a default', write("{{ unset | default('old') }}"), 'echo "unset: new" > host_vars/a.yml', "'unset' has changed"],
  ['hostvars', write('{{ hostvars.b.inner }}'), 'echo "inner: new" > host_vars/b.yml', "'inner' has changed in host"],
  ['the environment', write("{{ lookup('env', 'WORD') }}"), 'export WORD=new', 'variable WORD has changed'],
  ['a pattern', write("{{ query('fileglob', '*.x') | map('basename') | join }}"), 'touch new.x', 'other files match'],
  ['a search', write("{{ lookup('first_found', ['new', 't']) | basename }}"), 'touch new', 'new has been added'],
  ['a condition', `${write('new')}\n  when: inner == 'new'`, 'echo "inner: new" > host_vars/a.yml', "'inner' has"],
  [
    "a block's condition",
    `${block({ block: [write('new')] })}\n  when: 1 == 2`,
    'sed -i "s/== 2/== 1/" play.yml',
    'inherits',
  ],
])('after an edit of %s, a finished task is named, and repeated on request', (_, task, change, reason) => {
  const files = {
    t: 'old',
    outer: "{% include 't' %}",
    'tree/out': 'old',
    'group_vars/all.yml': 'outer: "{{ inner }}"\ninner: old',
    'host_vars/b.yml': '',
  };
  const { run, read } = stopped(`${log('one')}\n${task}\n${GATE}`, { files });
  const resume = (flags) => run(`${change}; tsible-playbook play.yml --journal j --resume ${flags}`);

  const refused = resume('');
  expect([refused.status, refused.stdout]).toEqual([1, '']);
  expect(refused.stderr).toMatch(new RegExp(`'write' \\(play.yml:\\d\\) on a: .*${reason}`));
  expect([resume('--resume-unknown repeat').status, read('log-a')]).toEqual([0, 'one\n']);
  expect(read('out')).toContain('new');
});

test('variables that no finished task has read may be edited, and so may those of the login', () => {
  const { resume } = stopped(`${write('{{ word }}')}\n${GATE}`, { flags: '-e word=old' });

  expect(resume('-v -e word=old -e other=1 -e ansible_ssh_timeout=5').status).toBe(0);
});

test('a change that was accepted with skip is not asked about again', () => {
  const { resume, read } = stopped(`${write('{{ word }}')}\n${GATE}`, { flags: '-e word=old' });

  expect([resume('-e word=new --resume-unknown skip').status, resume('-e word=new').status, read('out')]).toEqual([
    0,
    0,
    'old',
  ]);
});

test('the finished items of a loop are checked too', () => {
  const loop =
    '- name: items\n  shell: test -e open -o {{ item }} = 1 && echo {{ word }}{{ item }} >> log\n  loop: [1, 2]';
  const { resume, read } = stopped(loop, { flags: '-e word=old' });

  expect(resume('-e word=new').stderr).toContain("'items' (play.yml:4) on a: the variable 'word' has changed");
  expect([resume('-e word=new --resume-unknown repeat').status, read('log')]).toEqual([0, 'old1\nnew1\nnew2\n']);
});

test('of equal items, the one that failed is the one that runs', () => {
  const loop =
    '- shell: test -e open -o {{ at }} != 0 && echo {{ at }} >> log\n  loop: [x, x, x]\n  loop_control: {index_var: at}';
  const { resume, read } = stopped(loop);

  expect([resume().status, read('log')]).toEqual([0, '1\n2\n0\n']);
});

test.each([
  ["the play's hosts", '{{ ansible_play_hosts | join }}', 'ab'],
  ["a failed host's result", "{{ hostvars.a.late | default('none') }}", 'there'],
])('a task that read %s while a host was out is in doubt when that host is back', (_, content, whole) => {
  const tasks = `${GATE}\n- set_fact: {late: there}\n${write(content)}\n  when: inventory_hostname == 'b'`;
  const { resume, read } = stopped(tasks, { hosts: 'a,b' });

  expect(resume().stderr).toContain("'write' (play.yml:7) on b");
  expect([resume('--resume-unknown repeat').status, read('out')]).toEqual([0, whole]);
});

test('to repeat a task that ran once for all takes every host back to it', () => {
  const once =
    '- shell: echo {{ word }}\n  run_once: true\n  register: r\n- shell: echo {{ r.stdout }} >> log-{{ inventory_hostname }}';
  const { resume, read } = stopped(`${once}\n${GATE}`, { hosts: 'a,b', flags: '-e word=old' });

  expect([resume('-e word=new --resume-unknown repeat').status, read('log-b')]).toEqual([0, 'old\nnew\n']);
});

test('a handler that a later play owes is not lost by going back to an earlier one', () => {
  const later = play(`- {copy: {content: x, dest: file}, notify: restart}\n${GATE}\nhandlers:\n${log('restart')}`);
  const { run, read } = embedded({ 'play.yml': play(write('{{ word }}')) + later });
  run('tsible-playbook play.yml --journal j -e word=old; touch open');

  const { status } = run('tsible-playbook play.yml --journal j -e word=new --resume --resume-unknown repeat');

  expect([status, read('log-a')]).toEqual([0, 'restart\n']);
});

test.each([
  ['rescue', [log('undo'), '- fail:'], 'one\nundo\none\ntwo\n'],
  ['always', [log('undo')], 'one\nundo\none\ntwo\nundo\n'],
])('work that %s may have undone is named, and repeated on request', (section, tasks, logged) => {
  const { resume, read } = stopped(block({ block: [log('one'), GATE, log('two')], [section]: tasks }));

  expect(resume().stderr).toMatch(/'one' \(play.yml:5\) on a: 'undo' \(play.yml:12\) ran after the failure/);
  expect([resume('--resume-unknown repeat').status, read('log-a')]).toEqual([0, logged]);
});

test.each([
  ['a fail with a condition', block({ block: [GATE], rescue: ['- {fail: , when: ansible_failed_result.rc == 1}'] })],
  ['a command', block({ block: [GATE], rescue: ['- command: /bin/false'] })],
  [
    'two rescues',
    block({ block: [block({ block: [GATE], rescue: ['- fail:'] })], rescue: ['- assert: {that: false}'] }),
  ],
  [
    'a later check of a fact',
    `${block({ block: [GATE], rescue: ['- set_fact: {bad: true}'] })}\n- assert: {that: bad is undefined}`,
  ],
  ['a check of its result', `${GATE}\n  register: r\n  ignore_errors: true\n- debug:\n- assert: {that: r.rc == 0}`],
])('a failure that was passed on by %s is tried again', (_, tasks) => {
  const { resume, read } = stopped(`${log('one')}\n${tasks}\n${log('two')}`);

  expect([resume().status, read('log-a')]).toEqual([0, 'one\ntwo\n']);
});

test('a background job that died with the controller is named, and one that ended is not', () => {
  const job = (name, path) =>
    `- {name: ${name}, wait_for: {path: ${path}, sleep: 1}, async: 50, poll: 0, register: ${name}}`;
  const awaitQuick =
    '- {async_status: {jid: "{{ quick.ansible_job_id }}"}, register: r, until: r.finished, delay: 0.1, retries: 300}';
  const { run } = embedded({
    'play.yml': play(
      `${job('quick', 'play.yml')}\n${job('slow', 'open')}\n${awaitQuick}\n- shell: test -e open || kill -9 $(cat pid)`,
    ),
    run: 'echo $$ > pid; exec tsible-playbook play.yml --journal j',
  });
  run('sh run; touch open');

  const { stderr } = run('tsible-playbook play.yml --journal j --resume');

  expect(stderr).toContain("'slow' (play.yml:5) on a: it was still running in the background");
  expect(stderr).not.toContain("'quick'");
  expect(run('tsible-playbook play.yml --journal j --resume --resume-unknown repeat').stdout).toMatch(
    /TASK \[slow].*failed=0/s,
  );
});
