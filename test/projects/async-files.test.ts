import { expect, test } from 'vitest';
import { project } from '../support/project.js';

const ON_LOCALHOST = '- hosts: localhost\n  gather_facts: false\n  tasks:\n';

test("a job's record has a version, which its result does not show", () => {
  const { run } = project({
    'play.yml': `${ON_LOCALHOST}    - {command: 'true', async: 30, poll: 0, register: job}
    - {async_status: {jid: '{{ job.ansible_job_id }}'}, register: status}
    - assert:
        that: ["(lookup('file', job.results_file) | from_json)._tsible.version == 1", "'_tsible' not in status"]`,
  });

  expect(run()).toMatchObject({ status: 0 });
});

test('a record without a version is read, and one of a later version is refused', () => {
  const { run } = project({
    '.ansible_async/old': '{"finished": true, "answer": 42}',
    '.ansible_async/new': '{"finished": true, "_tsible": {"version": 2}}',
    'play.yml': `${ON_LOCALHOST}    - {async_status: {jid: old}, register: old, failed_when: old.answer != 42}
    - async_status: {jid: new}`,
  });

  const { output } = run();

  expect(output).toContain('was written by a later version of tsible');
  expect(output).toMatch(/ok=1 .* failed=1/);
});
