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
