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

const BOTH = 'tsible-playbook play.yml --output json --junit run.xml > run.json';
const NO_COUNTS = { changed: 0, failures: 0, ignored: 0, ok: 0, rescued: 0, skipped: 0, unreachable: 0 };

test('the JSON of a run that an error ends has the stats that its recap would have had', () => {
  const tasks = `${TASKS.trim()}
- {block: [fail: {}], rescue: [include_tasks: more.yml]}
- {meta: end_host, when: false}
- {command: 'true', loop: [1, 2]}
- {command: 'true', notify: "{{ handler }}"}`;
  const { run } = project({ 'play.yml': play(tasks, 'all'), 'more.yml': '- ping:' });

  const [whole, cut] = [`'{"handler": []}'`, 'handler=absent'].map((vars) =>
    run(`tsible-playbook play.yml --output json -e ${vars}`),
  );

  expect([whole.status, cut.status]).toEqual([2, 1]);
  expect(JSON.parse(cut.stdout).stats).toEqual(JSON.parse(whole.stdout).stats);
});

test('a run that cannot be loaded still prints a JSON document', () => {
  const { stdout } = outputs().run('tsible-playbook missing.yml --output json');
  expect(JSON.parse(stdout)).toEqual({ plays: [], stats: {}, custom_stats: {}, global_custom_stats: {} });
});

test.each([
  ['HUP HUP', 2],
  ['TERM', 2],
  ['TERM INT TERM', 1],
])('JSON is written as the run goes, and both documents are whole after the signals %s', (signals, changed) => {
  const { run, read } = project({
    'play.yml': play(
      '- command: echo first\n- shell: touch reached; until [ -e go ]; do sleep 0.02; done\n- command: echo last',
    ),
  });
  const release = changed === 2 ? 'until grep -q Stopping log; do sleep 0.02; done; touch go;' : '';

  const { status } = run(`env --default-signal ${BOTH} 2> log & run=$!
until [ -e reached ] && grep -q first run.json; do sleep 0.02; done
for signal in ${signals}; do kill -$signal $run; sleep 0.02; done; ${release} wait $run; status=$?; touch go; exit $status`);

  expect([status, JSON.parse(read('run.json')).stats.a.changed]).toEqual([99, changed]);
  expect(read('run.xml')).toMatch(/type="interrupted".*<\/testsuites>\n$/s);
});

test('under the free strategy, each result is in the JSON once', () => {
  const { run } = project({
    'play.yml': play('- command: echo 1\n- command: echo 2', 'all').replace('  tasks:', '  strategy: free\n  tasks:'),
  });

  const { tasks } = JSON.parse(run('tsible-playbook play.yml --output json').stdout).plays[0];

  const results = tasks.flatMap(({ hosts }) => Object.entries(hosts).map(([host, { stdout }]) => host + stdout));
  expect(results.sort()).toEqual(['a1', 'a2', 'b1', 'b2']);
});

test('results of more than the heap pass through both documents, and stray bytes leave them valid', () => {
  const { run, read } = project({
    'play.yml': play(
      `- {shell: "printf 'caf\\\\351'; yes éxxxxxxxxxxxxxxxxx | head -c 1200000 | tr -d '\\\\n'; exit 1", ignore_errors: true}\n`
        .repeat(30)
        .trim(),
    ),
  });

  expect(run(`NODE_OPTIONS=--max-old-space-size=64 ${BOTH}`).status).toBe(0);

  const { plays, stats } = JSON.parse(read('run.json'));
  expect([plays[0].tasks[29].hosts.a.stdout.slice(0, 5), stats.a]).toEqual([
    'caf\udce9é',
    { ...NO_COUNTS, ok: 30, changed: 30, ignored: 30 },
  ]);
  const xml = read('run.xml');
  expect([xml.split('caf?é').length - 1, xml.includes('\ufffd')]).toEqual([60, false]);
});

test("bytes that are not UTF-8 reach a command's arguments, input and environment, an edit, a file's name and an async result", () => {
  const { run } = project({
    'play.yml': play(`- {command: "printf 'caf\\\\351'", register: r}
- shell: printf %s {{ r.stdout | quote }} > by-argument
- shell: {cmd: cat > by-input, stdin: "{{ r.stdout }}", stdin_add_newline: false}
- {shell: printf %s "$MENU" > by-environment, environment: {MENU: "{{ r.stdout }}"}}
- lineinfile: {path: by-line, line: "{{ r.stdout }}", create: true}
- {command: cat by-input, async: 20, poll: 1, register: later}
- copy: {content: "{{ later.stdout }}", dest: "./by-name-{{ r.stdout }}"}`),
  });

  const { stdout } = run(
    `tsible-playbook play.yml > log; cat by-[aeil]* "by-name-caf$(printf '\\351')" | od -An -v -tx1`,
  );

  expect(stdout.replace(/\s/g, '')).toBe(`${'636166e9'.repeat(4)}0a636166e9`);
});
