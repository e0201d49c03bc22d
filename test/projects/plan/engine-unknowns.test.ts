import { expect, test } from 'vitest';
import { planned } from './planned.js';

const PROBE = '- {name: probe, command: cat /etc/hostname, register: out, changed_when: false}';
const write = (name, more = '', content = 'x') =>
  `- {name: ${name}, copy: {content: "${content}", dest: "{{ d }}/${name}"}, ${more}}`;

test("a command's output is unknown through set_fact, templates, loops and conditions", () => {
  const plan = planned(
    `${PROBE}
- {name: set, set_fact: {derived: "{{ out.stdout | upper }}", plain: known}}
${write('fact', '', '{{ derived }}')}
${write('plain', '', '{{ plain }}')}
${write('default', '', "{{ out.stdout | default('x') }}")}
${write('lookup', '', "{{ lookup('vars', 'derived', errors='ignore') }}")}
${write('other', '', '{{ hostvars.localhost.derived }}')}
- {name: template, template: {src: out.j2, dest: "{{ d }}/template"}}
- {name: loop, file: {path: "{{ d }}/{{ item }}", state: touch}, loop: "{{ out.stdout_lines }}"}
${write('condition', 'when: "\'web\' in out.stdout"')}
${write('decided', 'when: ["\'web\' in out.stdout", false]')}
${write('known', 'when: out is defined and out is not changed and out is succeeded and out.rc == 0')}`,
    { files: { 'out.j2': '{% for line in out.stdout_lines %}{{ line }}{% endfor %}' } },
  );

  expect(plan.answers).toEqual({
    probe: 'no-change',
    set: 'no-change',
    fact: 'waits on probe',
    plain: 'change',
    default: 'waits on probe',
    lookup: 'waits on probe',
    other: 'waits on probe',
    template: 'waits on probe',
    loop: 'waits on probe',
    condition: 'waits on probe',
    decided: 'no-change',
    known: 'change',
  });
  expect([plan.status, plan.isUntouched]).toEqual([0, true]);
});

test('what an unknown task may have changed is unknown to later tasks, and so is its handler', () => {
  const plan = planned(
    `${PROBE}
${write('maybe', 'when: out.stdout == "a", notify: restart, register: wrote')}
- {name: edit, lineinfile: {path: "{{ d }}/maybe", line: y}}
${write('content', '', '{{ out.stdout }}')}
- {name: edit content, lineinfile: {path: "{{ d }}/content", line: y}}
${write('after', 'when: wrote is changed')}
- {name: same, copy: {content: "x\\n", dest: "{{ d }}/same"}, when: out.stdout == "a"}`,
    { prepare: 'echo x > same', handlers: write('restart') },
  );

  expect(plan.answers).toMatchObject({
    edit: 'waits on probe',
    'edit content': 'waits on content',
    after: 'waits on probe',
    same: 'no-change',
    restart: 'waits on maybe',
  });
  expect(plan.certain).toEqual([]);
});

test('the tasks of an include that may not be reached may not run, and a missing file there is no error', () => {
  const plan = planned(
    `${PROBE}
- {name: include, include_tasks: inner.yml, when: out.stdout == "a"}
${write('uses', '', '{{ inner }}')}
- {name: missing, include_tasks: none.yml, when: out.stdout == "b"}
- {name: chosen, include_tasks: "{{ out.stdout }}.yml"}
${write('undefined', '', '{{ set_by_chosen }}')}`,
    { files: { 'inner.yml': `${write('inner')}\n- set_fact: {inner: 1}\n` } },
  );

  expect(plan.answers).toMatchObject({
    inner: 'waits on probe',
    uses: 'waits on probe',
    missing: 'waits on probe',
    chosen: 'waits on probe',
    undefined: 'waits on chosen',
  });
  expect(plan.status).toBe(0);
});

test('an assert or an end of the play that rests on an unknown is neither taken nor passed over', () => {
  const plan = planned(`${PROBE}
- {name: assert, assert: {that: out.stdout == "a"}}
- {name: fail, fail: , when: out.stdout == "b"}
${write('sure')}
- {name: end, meta: end_host, when: out.stdout == "c"}
${write('rest')}`);

  expect(plan.answers).toMatchObject({
    assert: 'waits on probe',
    fail: 'waits on probe',
    sure: 'change',
    end: 'waits on probe',
    rest: 'waits on probe',
  });
});

test('a rescue may run if its block has a command, and is sure to run after a sure failure', () => {
  const plan = planned(`
- block:
    - {name: risky, command: "false", changed_when: false}
    ${write('next')}
  rescue:
    ${write('rescue')}
  always:
    ${write('always')}
- block:
    - fail:
  rescue:
    ${write('sure')}`);

  expect(plan.answers).toMatchObject({
    next: 'waits on risky',
    rescue: 'waits on risky',
    always: 'change',
    sure: 'change',
  });
});

test('an answer after a command names it as an assumption, and a path that it mentions is unknown', () => {
  const plan = planned(`
${write('before')}
- {name: build, command: "make -C {{ d }}/src", args: {creates: "{{ d }}/built"}}
- {name: twice, command: make, args: {creates: "{{ d }}/built"}}
${write('after')}
- {name: stat, stat: {path: "{{ d }}/src/out"}, register: built}
${write('unless', 'when: not built.stat.exists')}
- {name: edit, lineinfile: {path: "{{ d }}/elsewhere", line: x}}
- {name: typo, copy: {content: "{{ nothing }}", dest: "{{ d }}/typo"}}`);

  expect(plan.answers).toEqual({
    before: 'change',
    build: 'change',
    twice: 'waits on build',
    after: 'change',
    stat: 'no-change',
    unless: 'waits on build',
    edit: 'waits on twice',
    typo: 'error',
  });
  expect([plan.details.before.assumes, plan.details.after.assumes]).toEqual([[], ['build', 'twice']]);
});

test('commands that run every time, and their handlers, are no drift', () => {
  const tasks = `
- {name: always, command: "true", register: ran, notify: restart}
- {name: loop, command: "echo {{ item }}", loop: [1, 2]}
- {name: follows, command: "true", when: ran is changed}
- {name: guarded, command: "true", args: {creates: "{{ d }}/*.done"}}
- {name: stat, stat: {path: "{{ d }}/marker"}, register: marker}
- {name: repair, command: "true", when: not marker.stat.exists}`;
  const options = { handlers: '- {name: restart, command: "true"}', flags: '--detailed-exit-code' };

  const converged = planned(tasks, { ...options, prepare: 'touch a.done marker' });
  const drifted = planned(tasks, { ...options, prepare: 'touch a.done' });

  expect(converged.answers).toEqual({
    always: 'every run',
    loop: 'every run',
    follows: 'every run',
    guarded: 'no-change',
    stat: 'no-change',
    repair: 'no-change',
    restart: 'every run',
  });
  expect(converged.status).toBe(0);
  expect(drifted.certain).toEqual(['run repair']);
  expect(drifted.status).not.toBe(0);
});

test('a command with check_mode: false runs and is listed, and its output is known', () => {
  const plan = planned(`
- {name: read, command: echo hello, check_mode: false, changed_when: false, register: out}
${write('greeting', '', '{{ out.stdout }}')}
- {name: stale, command: "cat {{ d }}/greeting", check_mode: false, changed_when: false, register: stale}
${write('copy', '', '{{ stale.stdout }}')}`);

  expect(plan.details.read.didRun).toBe(true);
  expect(plan.changes[0].diff).toContain('+hello');
  expect(plan.answers).toMatchObject({ greeting: 'change', stale: 'no-change', copy: 'waits on greeting' });
});

test.each([
  ['its condition is unknown', `${PROBE}\n- {command: touch ran, check_mode: false, when: out.stdout != "a"}`],
  ['--check would skip it', '- {command: touch ran, check_mode: false, when: not ansible_check_mode}'],
  ['it takes its mode from the run', '- {command: touch ran, check_mode: "{{ ansible_check_mode }}"}'],
  [
    'its arguments differ under --check',
    `- set_fact: {program: "{{ 'echo' if ansible_check_mode else 'touch' }}"}\n- {command: "{{ program }} ran", check_mode: false}`,
  ],
  [
    'it follows a command that has not run',
    '- {command: "true", register: r}\n- {command: touch ran, check_mode: false, when: r.changed}',
  ],
  [
    '--check would have ended the play',
    '- {meta: end_play, when: ansible_check_mode}\n- {command: touch ran, check_mode: false}',
  ],
  [
    'only --check would set the fact that stops it',
    '- {set_fact: {dry: true}, when: ansible_check_mode}\n- {command: touch ran, check_mode: false, when: not dry | default(false)}',
  ],
  [
    'it is in a lookup that --check would avoid',
    `- {debug: {msg: "{{ '' if ansible_check_mode else lookup('pipe', 'touch ran') }}"}, check_mode: false}`,
  ],
  [
    'it is async, or has retries',
    '- {command: touch ran, async: 5, poll: 0}\n- {raw: touch ran, retries: 2}\n- {script: run.sh}',
  ],
])('a command does not run if %s', (_, tasks) => {
  const plan = planned(tasks, { files: { 'run.sh': 'touch ran\n' } });

  expect([plan.status, plan.isUntouched]).toEqual([0, true]);
  expect(Object.values(plan.details).some(({ didRun }) => didRun)).toBe(false);
});

test('a plan does not wait, and a play whose hosts are unknown is reported', () => {
  const plan = planned(`${PROBE}
- {name: pause, pause: {minutes: 10}}
- {name: port, wait_for: {port: 1, timeout: 600}}
- {name: until, stat: {path: "{{ d }}/none"}, register: s, until: s.stat.exists, retries: 100, delay: 60}`);
  const later = '- {name: later, hosts: "{{ hostvars.localhost.out.stdout }}", tasks: [debug: ]}\n';
  const { stdout, status } = plan.run(`printf '%s' '${later}' >> play.yml; tsible-playbook play.yml --plan`);

  expect(plan.answers).toMatchObject({ pause: 'no-change', port: 'no-change', until: 'waits on until' });
  expect([status, stdout]).toEqual([0, expect.stringContaining("The play 'later'")]);
});

test('an assert that cannot be judged is no drift', () => {
  const plan = planned(`${PROBE}\n- {name: assert, assert: {that: out.stdout == "a"}}`, {
    flags: '--detailed-exit-code',
  });

  expect([plan.answers.assert, plan.status]).toEqual(['waits on probe', 0]);
});

test('a loop of set_fact sees its earlier items, and a retried task has its attempts', () => {
  const plan = planned(`
- {set_fact: {sum: "{{ sum | default(0) | int + item }}"}, loop: [1, 2, 3]}
- {stat: {path: "{{ d }}"}, register: found, until: found.stat.exists}
- {name: assert, assert: {that: [sum | int == 6, found.attempts == 1]}}`);

  expect(plan.answers.assert).toBe('no-change');
});

test('a relative path is the same file for a guard, and for a module that has only check mode', () => {
  const plan = planned(`
- {name: first, command: make, args: {chdir: d, creates: built}}
- {name: second, command: make, args: {creates: d/built}}
- {name: folder, file: {path: d/packed, state: directory}}
- {name: pack, archive: {path: d/packed, dest: out.tgz}}`);

  expect(plan.answers).toMatchObject({ first: 'change', second: 'waits on first', pack: 'waits on folder' });
});

test('validate is a condition of the answer, and makes it unknown where the playbook expects a refusal', () => {
  const plan = planned(`
- {name: plain, copy: {content: x, dest: d/plain, validate: "touch ran %s"}}
- {name: tried, copy: {content: x, dest: d/tried, validate: "touch ran %s"}, ignore_errors: true, register: tried}
- {debug: {msg: "{{ tried.exit_status }}"}}
${write('fallback', 'when: tried is failed')}`);

  expect(plan.answers).toMatchObject({ plain: 'change', tried: 'waits on tried', fallback: 'waits on tried' });
  expect(plan.details.plain.notes).toEqual(['The validate command must accept the file.']);
  expect([plan.status, plan.isUntouched]).toEqual([0, true]);
});

test('a command that will run is shown with its text, unless no_log hides it', () => {
  const plan = planned(`
- {name: shown, command: "make {{ 1 + 1 }}", args: {creates: d/a}}
- {name: hidden, command: "make {{ 'hunter' ~ 2 }}", args: {creates: d/b}, no_log: true}`);

  expect(plan.changes.map(({ fields }) => fields)).toEqual([[{ name: 'command', after: 'make 2' }], []]);
});

const [CHANGES, CANNOT_TELL] = [10, 11];

test.each([
  [
    'a command that a fact calls for',
    CHANGES,
    '- setup: {gather_subset: min}\n- {command: migrate, when: ansible_local.app is not defined}',
  ],
  [
    'a guarded command with changed_when: false',
    CHANGES,
    '- {command: rm d/old, args: {removes: d/old}, changed_when: false}',
  ],
  ['a file that the handler of a routine command corrects', CHANGES, '- {command: "true", notify: correct}'],
  [
    'a group that depends on a command',
    CANNOT_TELL,
    `${PROBE}\n- {group_by: {key: "k{{ out.stdout }}"}, changed_when: false}`,
  ],
  ['variables from an unknown file', CANNOT_TELL, `${PROBE}\n- include_vars: "{{ out.stdout }}.yml"`],
  [
    'unknown content with changed_when: false',
    CANNOT_TELL,
    `${PROBE}\n${write('old', 'changed_when: false', '{{ out.stdout }}')}`,
  ],
  [
    'a command for this kind of system',
    0,
    "- setup: {gather_subset: min}\n- {command: refresh, when: ansible_system != 'Plan 9'}",
  ],
])('the exit code for %s is %i', (_, status, tasks) => {
  const handlers = '- {name: correct, copy: {content: new, dest: d/old}}';

  expect(planned(tasks, { prepare: 'echo old > old', handlers, flags: '--detailed-exit-code' }).status).toBe(status);
});

test('a file that a command plainly writes or removes is unknown afterwards, though it exists now', () => {
  const plan = planned(
    `
- {name: redirect, shell: "date > {{ d }}/a", changed_when: false}
- {name: remove, command: "rm -f {{ d }}/b"}
- {name: read, command: "cat {{ d }}/c"}
${['a', 'b', 'c'].map((name) => write(name, '', 'x')).join('\n')}`,
    { prepare: 'for name in a b c; do printf x > $name; done' },
  );

  expect(plan.answers).toMatchObject({ a: 'waits on redirect', b: 'waits on remove', c: 'no-change' });
});

test('an undefined variable in a template is sure to fail, after a command too', () => {
  const plan = planned(`${PROBE}\n- {name: typo, template: {src: typo.j2, dest: d/out}}`, {
    files: { 'typo.j2': '{{ nothing }}' },
  });

  expect([plan.answers.typo, plan.status]).toEqual(['error', 2]);
});

test('the names of variables are unknown where one of them may not be set', () => {
  const plan = planned(
    `${PROBE}
- {name: set, set_fact: {maybe_set: 1}, when: out.stdout == "a"}
${write('matching', '', "{{ query('varnames', '^maybe_') }}")}
${write('keys', '', "{{ hostvars.localhost.keys() | select('match', 'maybe_') }}")}
${write('others', '', "{{ query('varnames', '^(out|d)$') }}")}`,
  );

  expect(plan.answers).toMatchObject({ matching: 'waits on probe', keys: 'waits on probe', others: 'change' });
});

test('a host that may have joined a group has unknown group names, and other answers name that task', () => {
  const plan = planned(
    `${PROBE}
- {name: join, group_by: {key: web}, when: out.stdout == "a"}
${write('member', 'when: "\'web\' in group_names"')}
${write('other')}`,
  );

  expect(plan.answers).toMatchObject({ member: 'waits on join', other: 'change' });
  expect(plan.details.other.assumes).toContain('join');
});

test('a task whose run_once is unknown may not run', () => {
  const plan = planned(`${PROBE}\n${write('once', 'run_once: "{{ out.stdout == \'a\' }}"')}`);

  expect(plan.answers.once).toBe('waits on probe');
});

test('a task whose delegate is unknown may have changed the file on any machine', () => {
  const plan = planned(
    `${PROBE}
${write('file', 'delegate_to: "{{ out.stdout }}", vars: {ansible_connection: docker}')}
- {name: edit, lineinfile: {path: "{{ d }}/file", line: x}}`,
    { prepare: 'echo x > file' },
  );

  expect(plan.answers.edit).toBe('waits on file');
});
