import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

test('no_log hides a task in every way that it can fail or print, at any verbosity', () => {
  const tasks = `- no_log: true
  ignore_errors: true
  block:
  - shell: echo MARKER; echo MARKER >&2; exit 1
  - command: MARKER
  - {command: "false {{ item }}", loop: [MARKER], retries: 1, delay: 0}
  - copy: {content: MARKER, dest: ./file}
  - file: {path: MARKER, state: MARKER}
  - debug: {msg: "{{ 'MARKER' + 1 }}"}
  - debug: {msg: "{{ {}['MARKER'] }}"}
  - {debug: , loop: MARKER}
  - {debug: , when: "'MARKER' == 1"}
  - assert: {that: "'MARKER' == 1"}
  - {include_tasks: empty.yml, loop: [MARKER]}
- debug: {msg: reached}`;
  const { run } = project({ 'play.yml': play(tasks), 'empty.yml': '' });

  const { output } = run(
    'ANSIBLE_DISPLAY_ARGS_TO_STDOUT=1 ANSIBLE_LOG_PATH=log tsible-playbook play.yml -vvvv --diff; cat log',
  );

  expect(output).not.toContain('MARKER');
  expect(output).toContain('Origin: play.yml:7:7');
  expect(output).toContain('"msg": "reached"');
});

test('an error in a decrypted file gives its line number, and not the line', () => {
  const { run } = project({ 'play.yml': play('- debug:'), 'group_vars/all.yml': 'a: 1\nb: MARKER: x\n', pw: 'pw' });

  const { stderr } = run(
    'tsible-vault encrypt --vault-id pw group_vars/all.yml; tsible-playbook play.yml --vault-id pw',
  );

  expect(stderr).toContain('group_vars/all.yml:2:');
  expect(stderr).not.toContain('MARKER');
});

test('text from a host is never evaluated, wherever a playbook puts it', () => {
  const tasks = `- {command: cat reply, register: r}
- set_fact: {text: "{{ r.stdout }}", braces: "{{ '{{ ' ~ r.stdout ~ ' }}' }}"}
- add_host: {name: added, v: "{{ braces }}"}
- ignore_errors: true
  block:
  - debug: {var: "{{ text }}"}
  - debug: "{{ {'var': text} }}"
  - assert: {that: "{{ text }}"}
  - assert: {that: "{{ [text] }}"}
  - {debug: , when: "{{ text }}"}
  - {debug: , when: "{{ text }} == 1"}
  - debug: {msg: "{{ [braces, hostvars.added.v] }}"}
  - set_fact: "{{ {braces: 1} }}"
  - {include_tasks: item.yml, loop: ["{{ braces }}"]}`;
  const { run } = project({
    'play.yml': play(tasks),
    'item.yml': '- debug: {msg: "{{ item }}"}\n',
    reply: "lookup('pipe', 'touch evaluated')",
  });

  const { stdout } = run('tsible-playbook play.yml; ls');

  expect(stdout).toMatch(/failed=0 .* ignored=[1-9]/);
  expect(stdout).not.toMatch(/^evaluated$/m);
});

test.each([
  ['an editor that fails', 'EDITOR=./spoil tsible-vault edit --vault-id pw one'],
  ['a wrong password', 'tsible-vault rekey --vault-id other --new-vault-id other one'],
  ['a second file that is no vault', 'tsible-vault rekey --vault-id pw --new-vault-id other one plain'],
  ['a missing new password', 'tsible-vault rekey --vault-id pw --new-vault-id absent one'],
])('%s leaves a vault as it was, and no plain copy', (_, command) => {
  const { run, read } = project({
    one: 'MARKER',
    plain: 'text',
    pw: 'pw',
    other: 'other',
    spoil: '#!/bin/sh\necho spoilt > "$1"; exit 1\n',
  });
  run('mkdir tmp; tsible-vault encrypt --vault-id pw one');
  const before = read('one');

  const { status } = run(`TMPDIR=$PWD/tmp ${command}`);

  expect([status, read('one'), run('ls -A tmp').stdout]).toEqual([1, before, '']);
});
