import { createHash } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { planPlaybook } from 'tsible';
import { expect, test } from 'vitest';
import { embedded, eventsOf, ofType } from '../../support/library.js';
import { play, project } from '../../support/project.js';

const PLAN = 'tsible-playbook play.yml --plan';
const WRITE = '- {name: Write, copy: {content: "new\\n", dest: out, mode: "0644"}}';
const ends = (text) => [text.split('\n')[0], text.trimEnd().split('\n').at(-1)];

test('stdout has only the report, in each format, and warnings go to stderr', () => {
  const { run, read } = project({
    'play.yml': `${play(`${WRITE}\n- debug: {msg: chatter}`)}- hosts: nowhere\n`,
    out: 'old\n',
  });
  const [text, json, markdown] = ['text', 'json', 'markdown'].map((format) => run(`${PLAN} --output ${format}`));

  for (const { status, stdout, stderr } of [text, json, markdown]) {
    expect([status, stderr]).toEqual([0, expect.stringMatching(/WARNING.*nowhere/)]);
    expect(stdout).not.toMatch(/WARNING|chatter|TASK/);
  }
  expect(ends(text.stdout)).toEqual([
    'Plan for 1 host: 1 will change.',
    'Plan: 0 to add, 1 to change, 0 to remove. Tasks: 1 will change, 1 unchanged.',
  ]);
  expect(text.stdout).toMatch(/~ out {2}play.yml:4\n.*│ -old\n +│ \+new\n/s);
  expect(markdown.stdout).toMatch(/^### Plan for 1 host.*<details>.*```diff\n.*\n\+ +│ new\n/s);
  const { version, verdict, tasks, hosts } = JSON.parse(json.stdout);
  expect([version, verdict, tasks[0]]).toMatchObject([1, 'changes', { name: 'Write', position: { line: 4 } }]);
  expect(hosts.a.changes).toMatchObject([{ kind: 'file', action: 'update', isCertain: true, tasks: [tasks[0].id] }]);
  expect(hosts.a.changes[0].checksum).toBe(createHash('sha1').update('new\n').digest('hex'));
  expect(read('out')).toBe('old\n');
  expect(run(`${PLAN} -vvv`)).toMatchObject({ stdout: text.stdout, stderr: expect.stringMatching(/^<a> /m) });
});

const PROBE = '- {command: echo, register: said, changed_when: false}';

test.each([
  ['nothing to do', '- file: {path: hosts}', 0, 0],
  ['only a command that runs every time', '- command: echo', 0, 0],
  ['a change', WRITE, 0, 10],
  ['an unknown', `${PROBE}\n- {file: {path: out, state: touch}, when: said.stdout == 'x'}`, 0, 11],
  ['a task that is sure to fail', `${WRITE}\n- file: {path: missing}`, 2, 2],
])('the exit codes tell of %s', (_what, tasks, plain, detailed) => {
  const { run } = project({ 'play.yml': play(tasks) });

  expect([run(PLAN).status, run(`${PLAN} --detailed-exit-code`).status]).toEqual([plain, detailed]);
});

test('an unreachable host is "cannot tell", also where the play ignores it', () => {
  const { run } = project({
    hosts: `a ansible_connection=local\nb ansible_ssh_common_args='-F /dev/null -o ProxyCommand=false'`,
    'play.yml': play('- {file: {path: hosts}, ignore_unreachable: "{{ lenient | default(false) }}"}', 'all'),
  });
  const { status, stdout } = run(`${PLAN} --detailed-exit-code`);

  expect([status, ...ends(stdout)]).toEqual([
    4,
    'Plan for 2 hosts in 2 groups: 1 unreachable (cannot tell), 1 with nothing to do.',
    expect.stringContaining('Cannot tell for 1 unreachable host.'),
  ]);
  expect(run(`${PLAN} --detailed-exit-code -e lenient=true`).status).toBe(11);
});

test('options that do not go with a plan, or need one, are refused by name', () => {
  const { run } = project({ 'play.yml': play(WRITE) });
  const others = ['--check', '--step', '--resume', '--journal j', '--junit x', '--stream', '--preflight'];
  const more = ['--list-hosts', '--list-tasks', '--list-tags', '--flush-cache', '--output jsonl'];

  for (const other of [...others, ...more]) {
    const { status, stderr } = run(`${PLAN} ${other}`);
    expect([status, stderr]).toEqual([2, expect.stringContaining(`--plan and ${other.split(' ')[0]} `)]);
  }
  for (const own of ['--output markdown', '--detailed-exit-code'])
    expect(run(`tsible-playbook play.yml ${own}`).stderr).toContain(`${own} needs --plan.`);
});

test('a plan writes nothing on the controller, whatever the settings ask for', () => {
  const { run, folder } = project({
    'ansible.cfg': `[defaults]
log_path = log
journal = journal
retry_files_enabled = true
fact_caching = jsonfile
fact_caching_connection = facts
stdout_callback = json
callbacks_enabled = tree, junit, timer`,
    'play.yml': play(`- set_fact: {kept: 1, cacheable: true}\n${WRITE}\n- fail:`),
  });
  const before = readdirSync(folder, { recursive: true });
  const { status, stdout } = run(PLAN);

  expect([status, ends(stdout)[0]]).toEqual([2, 'Plan for 1 host: 1 will fail.']);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});

test('secrets are masked in each format, and a private file is shown only with --diff', () => {
  const tasks = `- copy: {content: "user app\\npass {{ word }}\\n", dest: conf, mode: "0644"}
- copy: {content: "private text\\n", dest: key, mode: "0600"}
- {copy: {content: "MARKER-hidden", dest: hidden, mode: "0644"}, no_log: true}
- {name: "Use {{ word }}", command: "echo {{ word }}", args: {creates: missing}}
- fail: {msg: "Wrong: {{ word }}"}`;
  const { run } = project({ 'play.yml': play(tasks), conf: 'user app\npass MARKER-old\n', pw: 'vault-password' });
  run('mkdir group_vars; tsible-vault encrypt_string --vault-id pw --name word MARKER-new > group_vars/all.yml');
  const [plain, text, json, markdown] = ['', '--diff', '--diff --output json', '--diff --output markdown'].map(
    (more) => run(`${PLAN} --vault-id pw ${more}`).output,
  );

  expect(`${plain}${text}${json}${markdown}`).not.toContain('MARKER');
  expect(text).toMatch(/-pass \*{8} \(old\)\n.*\+pass \*{8}\n/);
  expect([plain.includes('private text'), text.includes('private text')]).toEqual([false, true]);
  expect(plain).toMatch(/No diff: no_log.*No diff: only its owner/s);
  expect(JSON.parse(json).hosts.a.changes.find(({ name }) => name === 'conf')).not.toHaveProperty('checksum');
});

test("a file's text cannot act on a terminal, or leave its block in Markdown", () => {
  const hostile = '\x1b[2J\rPlan: 0 to add\n```\n</details>@team <img src=x>\n\u202e\n';
  const { run } = project({ 'play.yml': play(WRITE), out: hostile });
  const [text, markdown] = [run(PLAN).stdout, run(`${PLAN} --output markdown`).stdout];

  expect(text).toContain('│ -\\x1b[2J\\x0d');
  expect(`${text}${markdown}`).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
  expect(markdown.replace(/\n````diff\n.*\n````\n/s, '')).not.toMatch(/@team|<img|```/);
});

test('the library gives events, the data and both reports', async () => {
  const { options } = embedded({ 'play.yml': play(WRITE, 'all') });
  const run = planPlaybook({ ...options, playbook: 'play.yml', limit: 'a' });
  const [events, result] = [await eventsOf(run), await run.result];

  expect(ofType(events, 'task-start').map(({ task }) => task.id)).toEqual(result.plan.tasks.map(({ id }) => id));
  expect(result).toMatchObject({ ok: true, exitCode: 0, detailedExitCode: 10, plan: { groups: [{ hosts: ['a'] }] } });
  expect([result.text, result.markdown]).toEqual([expect.stringMatching(/^Plan/), expect.stringMatching(/^### Plan/)]);
  await expect(planPlaybook({ ...options, playbook: 'play.yml', check: true }).result).rejects.toMatchObject({
    code: 'option-unknown',
  });
});

test('the events of a task and an item whose answer is unknown say so', async () => {
  const tasks = '- {command: id, when: item, loop: [true, false]}\n- debug:';
  const { options } = embedded({ 'play.yml': play(tasks, 'all') });
  const events = await eventsOf(planPlaybook({ ...options, playbook: 'play.yml', limit: 'a' }));
  const flags = (type) => ofType(events, type).map(({ isUnknown }) => isUnknown);

  expect([flags('item-result'), flags('task-result')]).toEqual(Array(2).fill([true, undefined]));
});

test('an interrupted plan says so in each format, and exits with 99', () => {
  const stop = '- {shell: "kill -INT $(cat pid); until [ -s err ]; do sleep 0.05; done", check_mode: false}';
  const { run } = project({ 'play.yml': play(`${stop}\n${WRITE}`) });
  const interrupted = (more) => run(`echo $$ > pid; exec ${PLAN} --detailed-exit-code ${more} 2> err`);
  const [text, json] = [interrupted(''), interrupted('--output json')];

  expect([text.status, ...ends(text.stdout)]).toEqual([99, ...Array(2).fill(expect.stringMatching(/^Interrupted/))]);
  expect([json.status, JSON.parse(json.stdout)]).toMatchObject([99, { isInterrupted: true, verdict: 'cannot-tell' }]);
});

test('a plan that is stopped before it starts is not "nothing to do"', async () => {
  const { options } = embedded({ 'play.yml': play(WRITE) });
  const result = await planPlaybook({ ...options, playbook: 'play.yml', signal: AbortSignal.abort() }).result;

  expect(result).toMatchObject({ ok: false, detailedExitCode: 99, text: expect.stringMatching(/^Interrupted/) });
});

test('1,000 hosts in three variants are three groups, within 500 MB', () => {
  const { run, folder, read } = project({
    hosts: `[usual]\nweb[0001:0979]\n[large]\nweb[0980:0999] workers=8\n[odd]\nweb1000 workers=1
[all:vars]\nansible_connection=local\nworkers=4`,
    'app.j2': `name {{ inventory_hostname }}\nworkers {{ workers }}\n${'a line that all hosts share\n'.repeat(400)}`,
    'play.yml': play(
      `- file: {path: "{{ inventory_hostname }}", state: directory, mode: "0755"}
- template: {src: app.j2, dest: "{{ inventory_hostname }}/app.conf", mode: "0644"}`,
      'all',
    ),
  });
  const peak = `process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)))`;
  writeFileSync(join(folder, 'peak.cjs'), peak);
  const { status, stdout } = run(`node -r ./peak.cjs $(which tsible-playbook) play.yml --plan -f 50`);

  expect([status, ...stdout.match(/Group \d+, \d+ hosts?/g)]).toEqual([
    0,
    'Group 1, 979 hosts',
    'Group 2, 20 hosts',
    'Group 3, 1 host',
  ]);
  expect(stdout).toMatch(/\+ <host>\/app.conf.*\+name <host>\n.*web1000\/app.conf.*Only here: \+workers 1\n/s);
  expect(Number(read('peak')) / 1024).toBeLessThan(500);
});
