import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

function run(task, flags = '') {
  const made = project({
    hosts: 'a ansible_connection=local',
    'play.yml': play(`- debug: {msg: first}\n${task}`, 'a'),
  });
  const { stdout, stderr, status } = made.run(`TSIBLE_BRIDGE=off tsible-playbook play.yml ${flags}`);
  return { status, output: stdout + stderr };
}

test.each([
  ['win_service', '- {win_service: {name: a}, when: reach is defined}', '-e reach=1'],
  ['acme.tools.thing', '- {block: [acme.tools.thing: ], when: reach is defined}', '-e reach=1'],
  ['acme.tools.thing', '- {acme.tools.thing: , tags: [never, extra]}', '-t all,extra'],
])('%s in %s fails only when it is reached, and preflight reports it', (name, task, reach) => {
  expect(run(task).status).toBe(0);
  expect(run(task, reach)).toEqual({ status: 2, output: expect.stringContaining(name) });
  expect(run(task, '--preflight').output).toContain(name);
});

test.each(['- {coppy: {dest: a}, when: false}', '- acme.tools.thing:'])('%s stops the run before it starts', (task) => {
  expect(run(task)).toEqual({ status: 4, output: expect.not.stringContaining('TASK') });
});

test.each([
  '- {acme.tools.thing: , when: true, ignore_errors: true}',
  '- {acme.tools.thing: , when: true, ignore_errors: true, loop: [1]}',
  '- {block: [win_ping: ], rescue: [debug: ]}',
])('%s cannot hide that its module is missing', (task) => {
  expect(run(task)).toEqual({ status: 4, output: expect.stringMatching(/first.*couldn't resolve/s) });
});

test('a task that never runs blocks neither --resume nor --slice', () => {
  const { run } = project({
    hosts: 'a ansible_connection=local',
    'play.yml': play('- {win_ping: , when: false}\n- assert: {that: mended is defined}', 'a'),
  });
  const flags = ['--journal j', '--journal j --resume -e mended=1', '--slice 1/1 -e mended=1'];

  expect(flags.map((each) => run(`tsible-playbook play.yml ${each}`).status)).toEqual([2, 0, 0]);
});
