import { expect, test } from 'vitest';
import { planned } from './planned.js';

const SECRET = "{{ 'hunter' ~ 2 }}";

test.each([
  ['a copy on the host', '{copy: {src: d/parts/a, dest: d/copy, remote_src: true}}'],
  ['a copy of its directory', '{copy: {src: d/parts/, dest: d/copy/, remote_src: true}}'],
  ['an assembled file', '{assemble: {src: d/parts, dest: d/whole}}'],
  ['a hard link', '{file: {src: "{{ d }}/parts/a", dest: d/link, state: hard}}'],
])('content that is written under no_log stays hidden in %s', (_, task) => {
  const plan = planned(`- {copy: {content: "${SECRET}", dest: d/parts/a}, no_log: true}\n- ${task}`, {
    prepare: 'mkdir parts',
  });

  expect(plan.certain.length).toBeGreaterThan(1);
  expect(plan.stdout).not.toContain('hunter2');
});

test('a no_log task that changes nothing still keeps its file out of the diff of another', () => {
  const plan = planned(
    `- {lineinfile: {path: d/app, line: "token=${SECRET}"}, no_log: true}\n- {lineinfile: {path: d/app, line: port=2}}`,
    { prepare: 'echo token=hunter2 > app' },
  );

  expect(plan.changes).toMatchObject([{ name: 'd/app', diffOmitted: 'hidden' }]);
  expect(plan.stdout).not.toContain('hunter2');
});

test.each([
  ["a loop's item in a path", `{file: {path: "d/{{ item }}", state: touch}, loop: ["${SECRET}"], no_log: true}`],
  ["a link's target", `{file: {path: d/link, src: "${SECRET}", state: link, force: true}, no_log: true}`],
  ['the name of an included file', `{include_tasks: "${SECRET}.yml", no_log: true}`],
  ['a stored password', `{copy: {content: "{{ lookup('password', 'stored') }}", dest: d/file}}`],
  ['what a filter makes of it', `{copy: {content: "{{ lookup('password', 'upper') | lower }}", dest: d/file}}`],
  ['the password in a URL', `{copy: {content: "https://user:${SECRET}@example.test/", dest: d/file}}`],
])('the report does not show %s', (_, task) => {
  const plan = planned(`- ${task}`, { files: { stored: 'hunter2\n', upper: 'HUNTER2\n' } });

  expect(Object.values(plan.details)).toHaveLength(1);
  expect(plan.stdout).not.toContain('hunter2');
});
