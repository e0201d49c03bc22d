// The callbacks that are built in. The bridge is off in these projects, so none of them needs Python.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

const TASKS = `- {name: Fine <1>, debug: {msg: hi}}
- {name: Left out, ping: , when: false}
- {name: Tolerated, fail: , ignore_errors: true}
- {name: Hidden, command: echo amber-falcon, no_log: true}
- {name: EXPECTED FAILURE here, block: [{name: EXPECTED FAILURE here, fail: }], rescue: [import_role: {name: web}]}
- {name: Broken, command: "{{ item }}", loop: ["false"]}`;

function runWith(settings) {
  const made = project({ 'play.yml': play(TASKS), 'roles/web/tasks/main.yml': '- ping:' });
  return { ...made, ...made.run(`${settings} tsible-playbook play.yml`) };
}

function junitWith(settings) {
  const { folder, read, stderr } = runWith(`ANSIBLE_CALLBACKS_ENABLED=junit JUNIT_OUTPUT_DIR=out ${settings}`);
  const files = readdirSync(join(folder, 'out'));
  expect([files, stderr]).toEqual([
    [expect.stringMatching(/^play-[\d.]+\.xml$/)],
    expect.not.stringContaining('WARNING'),
  ]);
  const xml = read(join('out', files[0])).replaceAll(`${folder}/`, '');
  const cases = xml.matchAll(/<testcase classname="(.*?)" name="(.*?)" time="[\d.]+"><([\w-]+)/g);
  return { xml, cases: Array.from(cases, ([, ...parts]) => parts.join(' | ')) };
}

test('junit writes a file with a case for each result', () => {
  const { xml, cases } = junitWith('');
  expect(cases).toEqual([
    'play.yml:4 | [a] a: Fine &#60;1&#62; msg=hi | system-out',
    'play.yml:5 | [a] a: Left out | skipped',
    'play.yml:6 | [a] a: Tolerated | system-out',
    'play.yml:7 | [a] a: Hidden | system-out',
    'play.yml:8 | [a] a: EXPECTED FAILURE here | system-out',
    'roles/web/tasks/main.yml:1 | [a] a: web : ping | system-out',
    'play.yml:9 | [a] a: Broken _raw_params={{ item }} | failure',
  ]);
  expect(xml).toContain('errors="0" failures="1" tests="7"');
  expect(xml).not.toContain('amber-falcon');
});

test("junit's options choose the cases, their names and their verdicts", () => {
  const options =
    'JUNIT_FAIL_ON_CHANGE=true JUNIT_FAIL_ON_IGNORE=true JUNIT_HIDE_TASK_ARGUMENTS=true JUNIT_TASK_CLASS=true JUNIT_TEST_CASE_PREFIX=Fine';
  expect(junitWith(options).cases).toEqual([
    'play | [a] a: Fine &#60;1&#62; | system-out',
    'play | [a] a: Tolerated | error',
    'play | [a] a: Hidden | failure',
    'play | [a] a: Broken | failure',
  ]);
});

test('timer and profile_roles print after the recap', () => {
  const { stdout, stderr } = runWith('ANSIBLE_CALLBACKS_ENABLED=timer,ansible.posix.profile_roles');
  const [, summary] = stdout.split('PLAY RECAP');
  const names = Array.from(summary.matchAll(/^(\w+) -+ \d+\.\d\ds$/gm), ([, name]) => name);
  expect(summary).toMatch(/PLAYBOOK RECAP \*+\nPlaybook run took 0 days, 0 hours, 0 minutes, \d+ seconds\n/);
  expect([names.sort(), stderr]).toEqual([
    ['command', 'debug', 'fail', 'ping', 'total', 'web'],
    expect.not.stringContaining('WARNING'),
  ]);
});
