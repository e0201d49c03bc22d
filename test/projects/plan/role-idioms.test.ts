// What public roles often do, and a plan must neither get wrong nor give up on.
import { describe, expect, test } from 'vitest';
import { planned } from './planned.js';

test('an archive that an earlier task downloads to the controller is unknown, and not missing', () => {
  const plan = planned(`- {name: download, command: "download {{ d }}/tool.tgz"}
- {name: unpack, unarchive: {src: "{{ d }}/tool.tgz", dest: "{{ d }}"}}
- {name: after, file: {path: "{{ playbook_dir }}/after", state: directory}}`);

  expect(plan.answers).toEqual({ download: 'every run', unpack: 'waits on download', after: 'change' });
});

describe('after an archive, the answer about a file in its directory', () => {
  const tasks = `- {name: unpack, unarchive: {src: "{{ d }}/tool.tgz", dest: "{{ d }}"}}
- {name: read, set_fact: {version: "{{ lookup('file', d ~ '/version') }}"}}
- {name: edit, lineinfile: {path: "{{ d }}/version", line: "1"}}
- {name: use, file: {path: "{{ playbook_dir }}/v{{ version }}", state: directory}}`;

  test('names the extraction, if the archive adds other files', () => {
    const plan = planned(tasks, { prepare: 'echo 1 > version; touch tool; tar czf tool.tgz tool; rm tool' });

    expect(plan.details).toMatchObject({ read: { assumes: ['unpack'] }, edit: { assumes: ['unpack'] } });
  });

  test('waits on the extraction, if the archive replaces the file', () => {
    const plan = planned(tasks, { prepare: 'echo 22 > version; tar czf tool.tgz version; echo 1 > version' });

    expect(plan.answers).toMatchObject({ unpack: 'change', edit: 'waits on unpack', use: 'waits on unpack' });
  });

  test('is not definite, if tar cannot read the archive', () => {
    const plan = planned(tasks, { prepare: 'echo 1 > version; echo damaged > tool.tgz' });

    expect(plan.answers).toMatchObject({ unpack: 'waits on unpack', edit: 'waits on unpack' });
  });

  test('assumes nothing, if the archive is already extracted', () => {
    const plan = planned(tasks, { prepare: 'echo 1 > version; tar czf tool.tgz version' });

    expect(plan.answers.unpack).toBe('no-change');
    expect(plan.details).toMatchObject({ read: { assumes: [] }, edit: { answer: 'no-change', assumes: [] } });
  });
});

test('a read whose failure is allowed finds a file missing, as stat does, after a command', () => {
  const plan = planned(`- {name: command, command: "true"}
- {name: probe, slurp: {src: "{{ d }}/state"}, register: state, failed_when: false}
- {name: first, copy: {dest: "{{ d }}/first", content: x}, when: state.content is undefined}
- {name: strict, slurp: {src: "{{ d }}/state"}, register: strict, failed_when: strict.content is undefined}`);

  expect(plan.answers).toMatchObject({ first: 'change', strict: 'waits on command' });
  expect(plan.details.first.assumes).toEqual(['command']);
});

test('a check_mode: false task runs only under a condition on ansible_check_mode that --check would pass too', () => {
  const ask = (name: string, condition: string): string =>
    `- {name: ${name}, command: "true", check_mode: false, changed_when: false, when: "${condition}"}`;

  const { details } = planned(
    [
      ask('same', 'not (ansible_check_mode and d is undefined)'),
      ask('other', 'not ansible_check_mode'),
      ask('broken', 'not ansible_check_mode or missing'),
      '- {set_fact: {is_real: "{{ not ansible_check_mode }}"}}',
      ask('stored', 'is_real'),
    ].join('\n'),
  );

  expect(Object.keys(details).filter((name) => details[name].didRun)).toEqual(['same']);
});

test('a planned file is not certain once a task that cannot be judged may rewrite it', () => {
  const plan = planned(`- {command: cat /etc/hostname, register: out, changed_when: false}
- copy: {dest: "{{ d }}/edited", content: x}
- copy: {dest: "{{ d }}/kept", content: x}
- lineinfile: {path: "{{ d }}/edited", line: "{{ out.stdout }}"}`);

  expect(plan.certain).toEqual(['create d/kept']);
  expect(plan.changes.find(({ name }) => name === 'd/edited').tasks).toHaveLength(2);
});

test('a change that a quiet task makes unsure is "cannot tell", and not "nothing to do"', () => {
  const plan = planned(`- {command: cat /etc/hostname, register: out, changed_when: false}
- copy: {dest: "{{ d }}/edited", content: x}
- {lineinfile: {path: "{{ d }}/edited", line: "{{ out.stdout }}"}, changed_when: false}`);

  expect(JSON.parse(plan.stdout).verdict).toBe('cannot-tell');
});
