import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { planned } from './planned.js';

test('later tasks see the folder and the file that earlier ones would make, and the file has one net diff', () => {
  const plan = planned(
    `
- {name: folder, file: {path: "{{ d }}/a/b", state: directory, mode: "0750"}}
- {name: write, template: {src: app.j2, dest: "{{ d }}/a/b/app.conf", mode: "0644"}, notify: reload}
- {name: edit, lineinfile: {path: "{{ d }}/a/b/app.conf", regexp: ^port, line: port=81}}
- {name: again, lineinfile: {path: "{{ d }}/a/b/app.conf", line: port=81}, notify: never}
- {name: stat, stat: {path: "{{ d }}/a/b/app.conf"}, register: found}
- {name: slurp, slurp: {src: "{{ d }}/a/b/app.conf"}, register: read}
- name: assert
  assert: {that: [found.stat.exists, found.stat.mode == '0644', "'port=81' in read.content | b64decode"]}`,
    {
      files: { 'app.j2': 'name={{ inventory_hostname }}\nport=80\n' },
      handlers: '- {name: reload, command: "true"}\n- {name: never, command: "true"}',
    },
  );

  expect(plan.answers).toEqual({
    folder: 'change',
    write: 'change',
    edit: 'change',
    again: 'no-change',
    stat: 'no-change',
    slurp: 'no-change',
    assert: 'no-change',
    reload: 'change',
  });
  expect(plan.certain).toEqual(['create d/a', 'create d/a/b', 'create d/a/b/app.conf', 'run reload']);
  expect(plan.changes[2].diff).toMatch(/\+name=localhost\n\+port=81\n/);
  expect(plan.isUntouched).toBe(true);
  expect(plan.run().status).toBe(0);
  expect(plan.changes[2].checksum).toBe(createHash('sha1').update(plan.read('d/a/b/app.conf')).digest('hex'));
});

test('a file that is made and removed again, or edited back, is no net change', () => {
  const plan = planned(
    `
- {name: make, copy: {content: x, dest: "{{ d }}/new"}}
- {name: remove, file: {path: "{{ d }}/new", state: absent}}
- {name: edit, replace: {path: "{{ d }}/old", regexp: one, replace: two}}
- {name: back, replace: {path: "{{ d }}/old", regexp: two, replace: one}}`,
    { prepare: 'echo one > old', flags: '--detailed-exit-code' },
  );

  expect(Object.values(plan.answers)).toEqual(['change', 'change', 'change', 'change']);
  expect([plan.changes, plan.status]).toEqual([[], 0]);
});

test('a path through a planned link reaches the same file, and find lists what is planned', () => {
  const plan = planned(
    `
- {name: link, file: {src: "{{ d }}/releases", dest: "{{ d }}/current", state: link}}
- {name: write, copy: {content: x, dest: "{{ d }}/current/new.log"}}
- {name: same, copy: {content: x, dest: "{{ d }}/releases/new.log"}}
- {name: drop, file: {path: "{{ d }}/releases/old.log", state: absent}}
- {name: find, find: {paths: "{{ d }}/releases", patterns: "*.log"}, register: logs}
- {name: count, assert: {that: "logs.files | map(attribute='path') | map('basename') | sort == ['kept.log', 'new.log']"}}`,
    { prepare: 'mkdir releases; touch releases/old.log releases/kept.log' },
  );

  expect(plan.answers).toMatchObject({ write: 'change', same: 'no-change', count: 'no-change' });
  expect(plan.certain).toEqual(['create d/current', 'create d/releases/new.log', 'remove d/releases/old.log']);
});

test('a task that is sure to fail is an error of the plan, and one that is ignored is not', () => {
  const plan = planned(`
- {name: ignored, slurp: {src: "{{ d }}/none"}, ignore_errors: true}
- {name: remove, file: {path: "{{ d }}", state: absent}}
- {name: write, copy: {content: x, dest: "{{ d }}/file"}}
- {name: after, debug: }`);

  expect(plan.answers).toEqual({ ignored: 'no-change', remove: 'change', write: 'error' });
  expect(plan.details.write.fault.message).toBe('Destination directory d does not exist');
  expect(plan.status).toBe(2);
});

test("a planned file's times are unknown, and the rest of its stat is known", () => {
  const plan = planned(`
- {name: write, copy: {content: abc, dest: "{{ d }}/file"}}
- {name: stat, stat: {path: "{{ d }}/file"}, register: found}
- {name: size, copy: {content: "{{ found.stat.size }}", dest: "{{ d }}/size"}}
- {name: time, copy: {content: "{{ found.stat.mtime }}", dest: "{{ d }}/time"}}`);

  expect(plan.answers).toMatchObject({ size: 'change', time: 'waits on write' });
});

test('a large file is judged by its checksum, and has no diff', () => {
  const plan = planned(
    `
- {name: copy, copy: {src: d/big, dest: "{{ d }}/copy", mode: "0644"}}
- {name: again, copy: {src: d/big, dest: "{{ d }}/copy"}}`,
    { prepare: 'yes | head -c 20000000 > big' },
  );

  expect(plan.answers).toEqual({ copy: 'change', again: 'no-change' });
  expect(plan.changes).toMatchObject([
    { diffOmitted: 'too-large', checksum: plan.run('sha1sum < d/big').stdout.slice(0, 40) },
  ]);
});

test.each([
  ['no_log: true', '0644', 'hidden'],
  ['diff: false', '0644', 'hidden'],
  ['tags: none', '0600', 'private'],
])('with %s and mode %s, content stays out of the report', (keyword, mode, diffOmitted) => {
  const plan = planned(`
- {name: write, copy: {content: "{{ 'hunter' ~ 2 }}\\n", dest: "{{ d }}/file", mode: "${mode}"}, ${keyword}}
- {name: edit, lineinfile: {path: "{{ d }}/file", line: more}}`);

  expect(plan.changes).toMatchObject([{ diffOmitted }]);
  expect(plan.stdout).not.toContain('hunter2');
});

test('a file that a task writes on the controller makes a later copy of it unknown', () => {
  const plan = planned(
    `
- {name: write, copy: {content: new, dest: "{{ d }}/source"}}
- {name: copy, copy: {src: "{{ d }}/source", dest: "{{ d }}/copy"}}
- {name: lookup, copy: {content: "{{ lookup('file', d ~ '/source') }}", dest: "{{ d }}/other"}}`,
    { prepare: 'echo old > source; cp source copy' },
  );

  expect(plan.answers).toEqual({ write: 'change', copy: 'waits on write', lookup: 'waits on write' });
});

test('nothing is written on the controller: no password, fact cache, retry file or fetched file', () => {
  const config =
    '[defaults]\nfact_caching=jsonfile\nfact_caching_connection=cache\nretry_files_enabled=true\nlog_path=log\n';
  const plan = planned(
    `
- {name: facts, setup: {gather_subset: min}}
- {name: password, copy: {content: "{{ lookup('password', 'secret') }}", dest: "{{ d }}/password"}}
- {name: pipe, copy: {content: "{{ lookup('pipe', 'touch piped') }}", dest: "{{ d }}/piped"}}
- {name: fetch, fetch: {src: "{{ playbook_dir }}/hosts", dest: fetched}}
- {name: fail, fail: }`,
    { files: { 'ansible.cfg': config } },
  );

  expect(plan.answers).toMatchObject({
    password: 'waits on password',
    pipe: 'waits on pipe',
    fetch: 'change',
    fail: 'error',
  });
  expect(plan.isUntouched).toBe(true);
});

test('a glob and a path test on the controller do not miss a planned file', () => {
  const plan = planned(`
- {name: write, copy: {content: new, dest: "{{ d }}/a.pem"}}
- {name: glob, copy: {src: "{{ item }}", dest: copies/}, with_fileglob: "{{ d }}/*.pem"}
- {name: test, file: {path: other, state: touch}, when: (d ~ '/a.pem') is not exists}`);

  expect(plan.answers).toEqual({ write: 'change', glob: 'waits on write', test: 'waits on write' });
});
