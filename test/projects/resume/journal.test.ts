import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { embedded } from '../../support/library.js';
import { play } from '../../support/project.js';
import { GATE, log, PLAIN, stopped } from './stopped.js';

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

test('the finished items of a no_log loop are known by their values', () => {
  const { resume, read } = stopped(`${ITEMS}\n  loop: "{{ list | list }}"\n  no_log: true`, {
    files: { pw: 'pw' },
    flags: '--journal-key-file pw -e list=123',
  });

  expect([resume('--journal-key-file pw -e list=134').status, read('log')]).toEqual([0, '1\n3\n4\n']);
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
  ['a changed byte', (text) => text.replace(/^(.*\n.*\n)/, '$1x'), 'is damaged at line 3'],
  ['a lost line', (text) => text.replace(/\n.*\n/, '\n'), 'is damaged at line 2'],
  ['a newer format', (text) => text.replace('"version":2', '"version":3'), 'has the format 3'],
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

test('with no password, a private key is made outside the folder, and the journal opens with it alone', () => {
  const { resume, read, journal, folder, run } = stopped(`${HIDDEN}\n- set_fact: {kept: short}\n${GATE}\n${USE}`);
  const key = `${folder}/.local/state/tsible/journal.key`;

  expect(journal()).not.toMatch(/MARKER|short|gate|play\.yml/);
  expect(statSync(key).mode & 0o777).toBe(0o600);
  expect(run('XDG_STATE_HOME=$PWD/other tsible-playbook play.yml --journal j --resume').stderr).toContain(
    'no password that was given opens it',
  );
  expect([resume().status, read('out')]).toEqual([0, 'MARKER short']);
});

test('a folder that would hold the key is refused before anything runs', () => {
  const { run } = embedded({ 'play.yml': play(log('one')) });

  expect(run('tsible-playbook play.yml --journal ~; ls log-a')).toMatchObject({
    stdout: '',
    stderr: expect.stringContaining('would hold its own key'),
  });
});

test.each([
  [
    'a list in a loop',
    '- set_fact: {all: "{{ all | default([]) + [item | hash] }}"}\n  loop: \'{{ items }}\'\n  register: r',
  ],
  ['a mapping over includes', "- include_tasks: add.yml\n  loop: '{{ items }}'\n  loop_control: {extended: true}"],
])('the journal of %s grows in proportion to it', (_, task) => {
  const files = { 'add.yml': '- set_fact: {all: "{{ all | default({}) | combine({item | hash: item}) }}"}' };
  const sizeFor = (count) => {
    const flags = `-e '{"items": ${JSON.stringify([...Array(count).keys()].map(String))}}'`;
    const { journal, resume } = stopped(`${task}\n${GATE}\n- debug: {msg: "n={{ all | length }}"}`, { files, flags });
    const size = journal().length;
    expect(resume().stdout).toContain(`n=${count}`);
    return size;
  };

  expect(sizeFor(400) / sizeFor(100)).toBeLessThan(5);
});

test("a module of the project's that is named setup is not taken for fact gathering", () => {
  const { run } = embedded({
    'play.yml': play('- setup:'),
    'library/setup': '#!/bin/sh\nkill -9 "$(cat pid)"',
    run: 'echo $$ > pid; exec tsible-playbook play.yml --journal j',
  });
  run('sh run');

  expect(run('tsible-playbook play.yml --journal j --resume').stderr).toContain(
    "'setup' (play.yml:4) on a: it had begun",
  );
});
