import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

const TASKS = `
- name: Say <it> & "more"
  shell: printf 'one\\033[31m\\n50%%\\r100%%\\n'; echo two >&2
- fail: {msg: "no\\e]]>"}
  when: inventory_hostname == 'b'
- fail:
  ignore_errors: true
- command: echo secret
  no_log: true`;

const outputs = () => project({ 'play.yml': play(TASKS.trim(), 'all') });

test('--output jsonl prints an event on each line, and nothing else', () => {
  const { status, stdout } = outputs().run('tsible-playbook play.yml --output jsonl -v');

  const events = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([status, events[0].type, events.at(-1)]).toMatchObject([
    2,
    'playbook-start',
    { version: 1, type: 'run-end', exitCode: 2 },
  ]);
  expect(stdout).not.toContain('secret');
});

test('--output jsonl also ends with the error that kept a run from starting', () => {
  const { status, stdout, stderr } = outputs().run('tsible-playbook missing.yml --output jsonl');

  expect([status, JSON.parse(stdout).fault.code]).toEqual([1, 'file-missing']);
  expect(stderr).toContain('[ERROR]');
});

test("--output json has the shape of Ansible's callback, with each result's duration and attempts", () => {
  const { plays, stats } = JSON.parse(outputs().run('tsible-playbook play.yml --output json').stdout);

  expect(stats.b).toEqual({ changed: 1, failures: 1, ignored: 0, ok: 1, rescued: 0, skipped: 0, unreachable: 0 });
  expect(plays[0].tasks[1]).toMatchObject({
    task: { name: 'fail', path: 'play.yml:6', duration: { start: expect.any(String), end: expect.any(String) } },
    hosts: {
      a: { skipped: true },
      b: { failed: true, action: 'fail', _tsible: { attempts: 1, duration_ms: expect.any(Number) } },
    },
  });
});

test('--junit counts a failure, passes an ignored one, and writes text as text', () => {
  const { run, read } = outputs();

  expect(run('tsible-playbook play.yml --junit reports/run.xml').stdout).toContain('PLAY RECAP');

  const xml = read('reports/run.xml');
  expect(xml).toContain('<testsuites tests="6" failures="1" errors="0" skipped="1"');
  expect(xml).toMatch(/<testcase name="\[a\] Say &#60;it&#62; &#38; &#34;more&#34;" .* line="4" time="\d/);
  expect(xml).toContain('<failure message="no\\u001b]]&#62;"');
  expect(xml).not.toContain('secret');
});

test('--junit shows a run that could not start as an error, and a file that cannot be written stops it first', () => {
  const { run, read } = outputs();

  run('tsible-playbook missing.yml --junit run.xml');
  const refused = run('tsible-playbook play.yml --junit play.yml/run.xml');

  expect(read('run.xml')).toContain('<testsuites tests="1" failures="0" errors="1"');
  expect(refused).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining("Could not write 'play.yml/run.xml'"),
  });
});

test("--stream prints each line under the task's banner, with its host's name and no control sequence", () => {
  const { stdout } = outputs().run('tsible-playbook play.yml --stream --limit a');

  const lines = /"more"\] \*+\n([\s\S]*?)\nchanged: \[a\]/.exec(stdout)[1].split('\n');
  expect(lines.sort()).toEqual(['a ! two', 'a | 100%', 'a | one\\x1b[31m']);
  expect(stdout).not.toContain('secret');
});

test('an ad hoc command has the same outputs', () => {
  const { run } = outputs();

  expect(run('tsible a -a "echo hi" --stream').stdout).toMatch(/^a \| hi\na \| CHANGED/);
  expect(JSON.parse(run('tsible a -m ping --output json').stdout).plays[0].tasks[0].hosts.a.ping).toBe('pong');
});

test.each(['--output xml', '--output json --stream', '--list-tasks --output json', '--syntax-check --junit x'])(
  '%s is refused',
  (flags) => {
    expect(outputs().run(`tsible-playbook play.yml ${flags}`)).toMatchObject({ status: 2, stdout: '' });
  },
);

test('the log has the text output while standard output has JSON', () => {
  const { run, read } = outputs();

  run('ANSIBLE_LOG_PATH=run.log tsible-playbook play.yml --output json');

  expect(read('run.log')).toMatch(/ INFO\| changed: \[a\]\n/);
});
