import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { embedded } from '../../support/library.js';
import { play } from '../../support/project.js';
import { RUN } from './format-1/run.js';

const log = (word) => `- name: ${word}\n  shell: echo ${word} >> log-{{ inventory_hostname }}`;
const GATE = '- name: gate\n  shell: test -e open -o {{ inventory_hostname }} != a';
const PLAIN = [log('one'), log('two'), GATE, log('three')].join('\n');

/** A project whose first run has failed at the gate, which is now open. */
function stopped(tasks = PLAIN, { hosts = 'a', files = {}, flags = '', setup = ':' } = {}) {
  const project = embedded({ 'play.yml': play(tasks, hosts), ...files });
  expect(project.run(`${setup}; tsible-playbook play.yml --journal j ${flags}`).status).toBe(2);
  writeFileSync(`${project.folder}/open`, '');
  const path = `${project.folder}/j/${readdirSync(`${project.folder}/j`)[0]}`;
  return {
    ...project,
    path,
    journal: () => readFileSync(path, 'utf8'),
    edit: (change) => writeFileSync(`${project.folder}/play.yml`, change(project.read('play.yml'))),
    resume: (more = flags) => project.run(`tsible-playbook play.yml --journal j --resume ${more}`),
  };
}

test('the command says where it goes on, shows only what it runs, and counts the whole run', () => {
  const { resume, read, path, folder } = stopped();

  const { status, stdout, stderr } = resume();

  expect([status, read('log-a'), stderr]).toEqual([
    0,
    'one\ntwo\nthree\n',
    "Resuming after 2 finished steps.\n  a: from 'gate' (play.yml:8)\n",
  ]);
  expect(stdout.match(/TASK \[\w+]|ok=\d+/g)).toEqual(['TASK [gate]', 'TASK [three]', 'ok=4']);
  expect([statSync(path).mode & 0o777, readdirSync(`${folder}/j`).length]).toEqual([0o600, 1]);
  expect([resume().stderr, read('log-a')]).toEqual([
    expect.stringContaining('Nothing is left to do.'),
    'one\ntwo\nthree\n',
  ]);
});

test('the failed task, later ones, comments and the play itself may be edited', () => {
  const { resume, read, edit } = stopped();

  edit((text) => `# new\n${text.replace(/shell: test.*/, 'ping:').replaceAll('three', 'four')}  environment: {A: b}\n`);

  expect([resume().status, read('log-a')]).toEqual([0, 'one\ntwo\nfour\n']);
});

test.each([
  ['edited', (text) => text.replace('echo two', 'echo 2'), "'two' (play.yml:6), which a has finished, has been edited"],
  [
    'removed',
    (text) => text.replace(/ *- name: one\n.*\n/, ''),
    "'one' (play.yml:4), which a has finished, no longer comes next: 'two' (play.yml:4) does",
  ],
  [
    'put after a new one',
    (text) => text.replace('- name: two', '- ping:\n  - name: two'),
    "no longer comes next: 'ping'",
  ],
  [
    'removed with all after it',
    (text) => text.replace(/ *- name: two[\s\S]*/, ''),
    "'two' (play.yml:6), which a has finished, is no longer reached",
  ],
])('a finished task that is %s is named, and nothing runs', (_, change, message) => {
  const { resume, read, edit, journal } = stopped();
  const before = journal();

  edit(change);

  expect(resume()).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(message) });
  expect([read('log-a'), journal()]).toEqual(['one\ntwo\n', before]);
});

test('a change far down, in what only another host has finished, is refused before the failed host runs anything', () => {
  const { resume, read, edit } = stopped(`${PLAIN}\n${log('last')}`, { hosts: 'all' });

  edit((text) => text.replace('echo last', 'echo end'));

  expect([resume().stderr, read('log-a')]).toEqual([expect.stringContaining('which b has finished'), 'one\ntwo\n']);
});

test('a run_once task that another host took meanwhile is not run again, and its result reaches all', () => {
  const once =
    '- shell: echo {{ inventory_hostname }} | tee -a once\n  run_once: true\n  register: r\n- debug: {msg: "by {{ r.stdout }}"}';
  const { resume, read } = stopped(`${GATE}\n${once}`, { hosts: 'all' });

  expect([resume().stdout, read('once')]).toEqual([expect.stringMatching(/ok: \[a][^P]*"by b"/), 'b\n']);
});

test('a run_once handler that ran without a failed host runs for that host too, and then no more', () => {
  const handler = 'handlers:\n- {name: reload, shell: echo reload >> log, run_once: true}';
  const { resume, read } = stopped(`${GATE}\n- {shell: echo change >> log, notify: reload}\n${handler}`, {
    hosts: 'a,b',
  });

  expect([resume().status, resume().status, read('log')]).toEqual([0, 0, 'change\nreload\nchange\nreload\n']);
});

const ITEMS = '- shell: test -e open -o {{ item }} != 2 && echo {{ item }} >> log';

test('a run_once loop goes on with the host that began it, though an earlier host is back', () => {
  const { resume, read } = stopped(`${GATE}\n${ITEMS}\n  loop: [1, 2]\n  run_once: true`, { hosts: 'a,b' });

  expect([resume().status, read('log')]).toEqual([0, '1\n2\n']);
});

test('with a key, the finished items of a no_log loop are known by their values', () => {
  const { resume, read } = stopped(`${ITEMS}\n  loop: "{{ list | list }}"\n  no_log: true`, {
    files: { pw: 'pw' },
    flags: '--journal-key-file pw -e list=123',
  });

  expect([resume('--journal-key-file pw -e list=134').status, read('log')]).toEqual([0, '1\n3\n4\n']);
});

test.each([
  ['repeat', '1\n1\n2\n'],
  ['skip', '1\n2\n'],
])('finished items whose results could not be kept wait for the choice to %s them', (choice, expected) => {
  const { resume, read } = stopped(`${ITEMS}\n  loop: [1, 2]\n  no_log: true\n  register: r`);

  expect(resume()).toMatchObject({ status: 1, stderr: expect.stringContaining('a has finished items of the task') });
  expect([resume(`--resume-unknown ${choice}`).status, read('log')]).toEqual([0, expected]);
});

test('with no key, what other tasks copy from a no_log result is left out too', () => {
  const { resume, journal } = stopped(`- {command: echo MARKER-123, register: token, no_log: true}
- set_fact: {join: "join --token {{ token.stdout }}"}
- add_host: {name: holder, token: "{{ token.stdout }}"}
${GATE}
- debug: {var: join}`);

  expect(journal()).not.toContain('MARKER');
  expect(resume().stderr).toContain("'join' of the task 'set_fact' (play.yml:5) is needed");
});

test('gathered facts are restored, not gathered again', () => {
  const { resume } = stopped(`- setup: {gather_subset: '!all'}\n${GATE}\n- debug: {var: ansible_env.MARK}`, {
    setup: 'export MARK=first',
  });

  expect(resume().stdout).toContain('"ansible_env.MARK": "first"');
});

test('a task that changed something and failed still notifies, though it finds nothing to change when repeated', () => {
  const tasks = `- copy: {content: x, dest: file}\n  failed_when: "'open' is not exists"\n  notify: restart\nhandlers:\n${log('restart')}`;
  const { resume, read } = stopped(tasks);

  expect([resume().stdout, read('log-a')]).toEqual([expect.stringContaining('ok: [a]'), 'restart\n']);
});

test('a rescue that only passes its failure on resumes at the task that failed', () => {
  const indented = (text) => text.replace(/^/gm, '  ');
  const { resume, read } = stopped(
    `- block:\n${indented(`${log('one')}\n${GATE}\n${log('two')}`)}\n  rescue:\n${indented(`${log('undo')}\n- fail:`)}`,
  );

  expect([resume().status, read('log-a')]).toEqual([0, 'one\nundo\ntwo\n']);
});

test('the name in an include that failed may be mended', () => {
  const { resume, read, edit } = stopped(`${log('one')}\n- include_tasks: tpyo.yml`, {
    files: { 'typo.yml': log('two') },
  });

  edit((text) => text.replace('tpyo', 'typo'));

  expect([resume().status, read('log-a')]).toEqual([0, 'one\ntwo\n']);
});

test('shuffled batches come in the same order again', () => {
  const tasks =
    '- shell: echo {{ inventory_hostname }} >> order\n  run_once: true\n- shell: test -e open -o $(wc -l < order) != 3\nserial: 2\norder: shuffle';
  const { resume, read } = stopped(tasks, { hosts: 'all', files: { hosts: 'h[1:12] ansible_connection=local' } });

  expect([resume().status, new Set(read('order').match(/h\d+/g)).size, read('order').match(/h\d+/g).length]).toEqual([
    0, 6, 6,
  ]);
});

test('after Ctrl-C the run goes on with its next task, and its handler is not lost', async () => {
  const { start, read } = embedded({
    'play.yml': play(`${log('one')}\n  notify: restart\n${log('two')}\nhandlers:\n${log('restart')}`),
  });
  const stop = new AbortController();
  await start({ journal: 'j', signal: stop.signal, onEvent: ({ type }) => type === 'host-start' && stop.abort() })
    .result;

  const { ok } = await start({ journal: 'j', resume: true }).result;

  expect([ok, read('log-a')]).toEqual([true, 'one\ntwo\nrestart\n']);
});

test('a check of what is left runs nothing, and leaves the journal', () => {
  const { resume, journal } = stopped();
  const before = journal();

  expect([resume('--check').stdout.match(/TASK \[\w+]/g), journal()]).toEqual([
    ['TASK [gate]', 'TASK [three]'],
    before,
  ]);
});

test('a write that was cut off is as if it had not been made', () => {
  const { resume, read, journal, path } = stopped();

  writeFileSync(path, journal().slice(0, -20));

  expect([resume().status, read('log-a')]).toEqual([0, 'one\ntwo\nthree\n']);
});

test.each([
  ['a changed byte', (text) => text.replace('"changed"', '"chonged"'), 'is damaged at line 3'],
  ['a lost line', (text) => text.replace(/\n.*\n/, '\n'), 'is damaged at line 2'],
  ['a newer format', (text) => text.replace('"version":1', '"version":2'), 'has the format 2'],
  ['another content', () => 'Dear diary\n', 'is not a journal of tsible'],
  ['no content', () => '', 'is not a journal of tsible'],
])('a journal with %s is refused and left, by a resume and by a new run', (_, spoil, reason) => {
  const { resume, run, journal, path } = stopped();
  writeFileSync(path, spoil(journal()));
  const before = journal();

  for (const attempt of [resume(), run('tsible-playbook play.yml --journal j')])
    expect(attempt).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(reason) });
  expect(journal()).toBe(before);
});

test("another run's journal is not taken, and the message says how that run differed", () => {
  const { resume } = stopped();

  expect(resume('--limit a')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is of a run with no --limit.'),
  });
});

test('while one run has a journal, a second is refused', async () => {
  const { start, run } = embedded({ 'play.yml': play('- pause:') });
  let second = [];
  const ask = async () => {
    second = [
      run('tsible-playbook play.yml --journal j').stderr,
      await start({ journal: 'j' }).result.catch(({ code }) => code),
    ];
    return '';
  };

  await start({ journal: 'j', prompts: { ask } }).result;

  expect(second).toEqual([expect.stringContaining(`Another run, process ${process.pid}`), 'journal-locked']);
});

const HIDDEN = '- command: echo MARKER\n  register: hidden\n  no_log: true';
const USE = '- copy: {content: "{{ hidden.stdout }} {{ kept | default(0) }}", dest: out}';

test.each([
  ['the vault password', '--vault-id pw'],
  ['a key file', '--journal-key-file pw'],
])('with %s, secrets are restored and nothing is in the clear', (_, flags) => {
  const { resume, read, journal } = stopped(`${HIDDEN}\n- set_fact: {kept: short}\n${GATE}\n${USE}`, {
    files: { pw: 'pw', other: 'other' },
    flags,
  });

  expect(journal()).not.toMatch(/MARKER|short|gate/);
  expect(resume(flags.replace('pw', 'other')).stderr).toContain('no password that was given opens it');
  expect([resume().status, read('out')]).toEqual([0, 'MARKER short']);
});

test('with no key a secret is left out, and a resume that needs it names the task', () => {
  const { resume, journal } = stopped(`${HIDDEN}\n- set_fact: {kept: "{{ ansible_password }}"}\n${GATE}\n${USE}`, {
    flags: '-e ansible_password=MARKER123',
  });

  expect(journal()).not.toContain('MARKER');
  expect(resume()).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining("'hidden' of the task 'command' (play.yml:4) is needed"),
  });
});

test('a secret that is left out and not needed is no obstacle, and one that a template file needs fails its task', () => {
  expect(stopped(`${HIDDEN}\n${GATE}`).resume().status).toBe(0);

  const { resume } = stopped(`${HIDDEN}\n${GATE}\n- template: {src: t, dest: out}`, {
    files: { t: '{{ hidden | default(1) }}' },
  });

  expect(resume()).toMatchObject({
    status: 2,
    stdout: expect.stringContaining("of the task 'command' (play.yml:4) is needed"),
  });
});

test.each([
  ['plain', undefined],
  ['encrypted', 'pw'],
])('a %s journal of format 1 is resumed whole', async (name, vaultPassword) => {
  const { start, folder, run } = embedded();
  cpSync(new URL('format-1', import.meta.url), folder, { recursive: true });
  run(`chmod 600 ${name}/*`);

  const { hosts } = await start({
    ...RUN,
    journal: name,
    resume: true,
    vaultPassword,
    extraVars: { folder, is_open: true },
  }).result;

  expect(hosts.a.tasks.map(({ task }) => task.name)).toEqual(['gate', 'show', 'restart']);
  expect(hosts.a.tasks[1].result.msg).toBe(
    'one [1.0, 1180591620717411303424, datetime.datetime(2024, 2, 29, 0, 0), {1: None}] a-lazy here caught',
  );
});
