import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

function debug(tasks, commands, prefix = '') {
  const { run } = project({
    hosts: 'a ansible_connection=local',
    'play.yml': play(tasks, 'a'),
    commands: commands.join('\n'),
  });
  const { stdout, stderr, status } = run(`${prefix} tsible-playbook play.yml < commands`);
  return { stdout, stderr, status, prompts: stderr.match(/\(debug\)>/g)?.length ?? 0 };
}

test('a failed task is inspected, gets another argument and another variable, and then succeeds', () => {
  const tasks = `- {assert: {that: size == 2, success_msg: "{{ nope }}"}, vars: {size: 1}, debugger: on_failed}
- debug: {msg: next}`;
  const commands = [
    'p host',
    "task.args['success_msg'] = 'mended'",
    'r',
    'p result._result.assertion',
    'p nope',
    "p task_vars['size']",
    "task_vars['size'] = size + 1",
    'r',
  ];

  const { stdout, status } = debug(tasks, commands);

  expect(stdout).toMatch(/^'a'\n.*^'size == 2'\n\*\*\*.*nope.*^1\n.*mended.*next/ms);
  expect([status, stdout.match(/ok=\d.*failed=\d/)[0].replace(/ +/g, ' ')]).toEqual([
    0,
    'ok=2 changed=0 unreachable=0 failed=0',
  ]);
});

test('an argument can be removed, continuing keeps the failure, and quitting ends the run', () => {
  const tasks = '- {command: "true", args: {chdir: /missing}, debugger: on_failed}\n- debug: {msg: next}';

  const runs = [["del(task.args['chdir'])", 'r'], ['c'], [], ['q']].map((commands) => debug(tasks, commands));

  expect(runs.map(({ status, stdout }) => [status, stdout.includes('next')])).toEqual([
    [0, true],
    [2, false],
    [2, false],
    [99, false],
  ]);
});

test('the setting opens it for failures that are not ignored, and the keyword overrides it', () => {
  const tasks = `- {fail: , ignore_errors: true}
- {block: [{fail: , debugger: never}], rescue: [{debug: , when: false, debugger: on_skipped}]}
- fail:`;

  expect(debug(tasks, ['c', 'c', 'c'], 'ANSIBLE_ENABLE_TASK_DEBUGGER=1').prompts).toBe(2);
});

test('a no_log task shows neither its arguments nor its result', () => {
  const { stdout, prompts } = debug('- {fail: {msg: hush}, no_log: true, debugger: always}', [
    'p task.args',
    'p result',
    'c',
  ]);

  expect([prompts, stdout.includes('hush')]).toEqual([3, false]);
});

test('secrets are masked in the prompt and in what is printed', () => {
  const task = '- {name: "use {{ ansible_password }}", fail: , debugger: on_failed}';

  const { stdout, stderr } = debug(`- set_fact: {ansible_password: long-password}\n${task}`, ['p ansible_password']);

  expect(stderr).toContain('TASK: use ******** (debug)>');
  expect(stdout + stderr).not.toContain('long-password');
});
