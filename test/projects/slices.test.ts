import { expect, test } from 'vitest';
import { play, project } from '../support/project.js';

const HOSTS = '[web]\nw[01:20] port=80\n[db]\nd[1:4] port=5432\n[all:vars]\nansible_connection=local\n';
const runSlices = (count, flags = '') =>
  `for i in $(seq ${count}); do tsible-playbook play.yml --slice $i/${count} --output json ${flags} > $i.json; done`;
const recapOf = (text) => text.slice(text.indexOf('PLAY RECAP'));
const listed = (text) => text.match(/\b[wd]\d+\b/g) ?? [];

test('each host is in one slice, which stays the same when the inventory changes', () => {
  const { run } = project({ hosts: HOSTS, fewer: 'd2\nw07\nw01\n', 'play.yml': play('- ping:', 'all') });
  const slices = (inventory) =>
    [1, 2, 3].map((index) =>
      listed(run(`tsible-playbook -i ${inventory} play.yml --list-hosts --slice ${index}/3`).stdout),
    );

  const all = slices('hosts');

  expect(new Set(all.flat()).size).toBe(24);
  expect(all.flat()).toHaveLength(24);
  expect(all[0].toSorted()).toMatchInlineSnapshot(`
    [
      "d2",
      "w03",
      "w06",
      "w10",
      "w11",
      "w14",
      "w15",
      "w19",
    ]
  `);
  expect(slices('fewer').map((hosts) => hosts.toSorted())).toEqual(
    all.map((hosts) => hosts.filter((host) => ['d2', 'w07', 'w01'].includes(host)).toSorted()),
  );
});

test('merged slices give the recap, the results and the exit code of the whole run', () => {
  const tasks = `- {name: See all, debug: {msg: "{{ groups.all | map('extract', hostvars, 'port') | sum }}"}}
- {name: Only one, include_tasks: own.yml, when: inventory_hostname == 'd3'}
- {name: Break, fail: , when: inventory_hostname == 'w05'}
- {name: Last, debug: {msg: 1.0}, changed_when: true}`;
  const { run } = project({ hosts: HOSTS, 'play.yml': play(tasks, 'all'), 'own.yml': '- {name: Own, debug: }' });
  const outline = (text) =>
    JSON.parse(text).plays[0].tasks.map(({ task, hosts }) => [
      task.name,
      Object.entries(hosts).map(([host, { msg }]) => `${host} ${msg}`),
    ]);

  expect(run(runSlices(3)).stderr).not.toContain('WARNING');
  const [whole, merged] = [run(), run('tsible-merge 3.json 1.json 2.json')];
  const document = run('tsible-merge --output json ?.json').stdout;

  expect([merged.status, recapOf(merged.stdout)]).toEqual([2, recapOf(whole.stdout)]);
  expect(outline(document)).toEqual(outline(run('tsible-playbook play.yml --output json').stdout));
  expect(document).toContain('"msg": 1.0');
});

test('a slice with no host succeeds, and the implicit localhost and the hosts that it adds run once', () => {
  const adding = play(
    '- {add_host: {name: "new{{ item }}", ansible_connection: local}, loop: [1, 2, 3, 4]}',
    'localhost',
  );
  const { run } = project({
    hosts: 'w01 ansible_connection=local\n',
    'play.yml': `${adding}\n${play('- ping:', 'all')}`,
  });

  const { status, stdout } = run(`set -e; ${runSlices(4)}; tsible-merge ?.json`);

  expect(status).toBe(0);
  expect(stdout.match(/^\w+ +: ok=\d/gm).map((line) => line.replace(/ +/, ' '))).toEqual(
    ['localhost', 'new1', 'new2', 'new3', 'new4', 'w01'].map((host) => `${host} : ok=1`),
  );
});

const LOG = 'shell: echo {{ inventory_hostname }} >> ran';

test.each([
  [
    'run_once before other work',
    `- {name: Migrate, ${LOG.replace(': ', ': "')}", run_once: true}\n- ping:`,
    "'Migrate' must run once",
  ],
  ['run_once after other work', '- ping:\n- {name: Switch, ping: , run_once: true}', "'Switch' must run once"],
  ['a result that others read', '- {ping: , run_once: true, register: r}\n- debug: {var: r}', "'ping' must run once"],
  ['a run_once handler', '- {ping: , notify: h}\nhandlers:\n- {name: h, ping: , run_once: true}', "'h' must run once"],
  ['a random fact', '- {set_fact: {token: "{{ 2 | random }}"}, run_once: true}', "'set_fact' must run once"],
  ["a host's own fact", '- {set_fact: {leader: "{{ inventory_hostname }}"}, run_once: true}', 'must run once'],
  ['add_host', '- add_host: {name: extra}', "'add_host' must run once"],
  ['an included task', `- ${LOG}\n- include_tasks: once.yml`, "once.yml:1:3: 'Once' must run once"],
  [
    'an include chosen at run time',
    `- ${LOG}\n  register: r\n- include_tasks: "{{ r.stdout }}once.yml"`,
    'which has run_once',
  ],
  ['serial', `- ${LOG}\nserial: 1`, 'serial would let'],
  ['throttle', `- ${LOG}\n  throttle: 1`, 'the throttle of'],
  ['any_errors_fatal', `- ${LOG}\nany_errors_fatal: true`, 'any_errors_fatal would stop'],
  ['max_fail_percentage', `- ${LOG}\nmax_fail_percentage: 10`, 'max_fail_percentage would'],
])('%s is refused by every slice before anything runs, unless each slice is meant', (_, tasks, reason) => {
  const first = play(`- ${LOG}`, 'db');
  const { run } = project({
    hosts: HOSTS,
    'play.yml': first + play(tasks, 'db'),
    'once.yml': '- {name: Once, ping: , run_once: true}',
  });

  const { stdout, stderr } = run('for i in 1 2; do tsible-playbook play.yml --slice $i/2; echo $?; done; cat ran');

  expect([stdout, stderr.split(reason).length - 1]).toEqual(['1\n1\n', 2]);
  expect(run('tsible-playbook play.yml --slice 1/2 -e tsible_slices=each').status).toBe(0);
});

test('a play of run_once tasks is refused if another play has work in other slices, which would not wait', () => {
  const migrate = play('- {name: Migrate, ping: , run_once: true}', 'db');
  const { run } = project({
    hosts: HOSTS,
    'restart.yml': migrate + play('- ping:', 'web'),
    'twice.yml': migrate + migrate,
  });

  expect(run('tsible-playbook restart.yml --slice 1/3').stderr).toContain("'Migrate' must run once");
  expect(run('tsible-playbook twice.yml --slice 1/3').status).toBe(0);
});

test('a play on a group from group_by counts as split, though each slice sees only its own members', () => {
  const playbook = play('- group_by: {key: made}', 'db') + play('- {ping: , run_once: true}', 'made');

  expect(project({ hosts: HOSTS, 'play.yml': playbook }).run('tsible-playbook play.yml --slice 1/2').stderr).toContain(
    "'ping' must run once",
  );
});

test.each([
  ['a play of run_once tasks', `- {command: echo x, register: r}\n- ${LOG} {{ r.stdout }}\nrun_once: true`],
  ['a task that is marked for one slice', `- ping:\n- ${LOG}\n  run_once: true\n  vars: {tsible_slices: one}`],
  ["a task for the play's first host", `- ping:\n- ${LOG}\n  when: inventory_hostname == ansible_play_hosts[0]`],
  [
    'a fact that is the same in every slice',
    `- {set_fact: {who: "{{ groups.db[1] }}"}, run_once: true}\n- ${LOG}\n  when: inventory_hostname == who`,
  ],
])('%s runs as it does without slices', (_, tasks) => {
  const { run, read } = project({ hosts: HOSTS, 'play.yml': play(tasks, 'db') });
  run('tsible-playbook play.yml; mv ran whole');

  expect([run(`${runSlices(3)}; tsible-merge ?.json`).status, read('ran')]).toEqual([0, read('whole')]);
  expect(read('ran').trim().split('\n')).toHaveLength(1);
});

test.each([
  [
    'a result',
    "- set_fact: {leader: x}\n- debug: {msg: \"{{ groups.db | map('extract', hostvars, 'leader') | select('defined') }}\"}",
    'db',
  ],
  ['a fact', '- debug: {msg: "{% for h in groups.db %}{{ hostvars[h].ansible_fqdn | default(h) }}{% endfor %}"}', 'db'],
  ['add_host', '- {add_host: {name: "{{ item }}", groups: chosen}, loop: "{{ groups.db }}"}', 'localhost'],
])('%s of a host in another slice fails its task', (_, tasks, hosts) => {
  const { status, output } = project({ hosts: HOSTS, 'play.yml': play(tasks, hosts) }).run(
    'tsible-playbook play.yml --slice 1/2',
  );

  expect([status, output]).toEqual([2, expect.stringContaining('another slice')]);
});

test.each([
  ['--check', 'the --check is'],
  ['--tags one', 'the --tags is'],
  ['--limit db', 'the --limit is'],
  ['-e release=2', 'the digest of the extra variables is'],
  ['-i other', 'the inventory is'],
  ['$(sed -i s/debug/ping/ play.yml)', 'the digest of the plays and roles is'],
])('a slice that was run with %s is not merged with the others', (flags, reason) => {
  const { run } = project({ hosts: HOSTS, other: HOSTS, 'play.yml': play('- debug:', 'db') });

  const slice = (index) => `tsible-playbook play.yml --output json --slice ${index}/2 > ${index}.json`;

  expect(run(`${slice(1)}; ${slice(2)} ${flags}; tsible-merge ?.json`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(reason),
  });
});

test('results whose marks do not describe their run, as the first ones of version 1 did not, are merged', () => {
  const mark = (slice) => ({ version: 1, slice, slices: 2, playbook: 'play.yml', exit_code: 0 });
  const result = (slice) => JSON.stringify({ plays: [], stats: { [`h${slice}`]: { ok: 1 } }, _tsible: mark(slice) });

  expect(project({ '1.json': result(1), '2.json': result(2) }).run('tsible-merge ?.json')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/h1 +: ok=1.*h2 +: ok=1/s),
  });
});

test('custom statistics are added up or kept once, and listed where the slices disagree', () => {
  const tasks = `- set_stats: {data: {hosts: 1}}
- {set_stats: {data: {runs: 1}}, run_once: true}
- set_stats: {data: {last: "{{ inventory_hostname }}"}, aggregate: false}`;
  const { run } = project({ hosts: HOSTS, 'play.yml': play(tasks, 'db') });

  const { stdout } = run(`export ANSIBLE_SHOW_CUSTOM_STATS=1; ${runSlices(2)}; tsible-merge ?.json --output json`);

  const last = [expect.stringMatching(/^d\d$/), expect.stringMatching(/^d\d$/)];
  expect(JSON.parse(stdout).global_custom_stats).toEqual({ hosts: 4, runs: 1, last });
});

test('each slice has a journal of its own', () => {
  const tasks = '- shell: echo {{ inventory_hostname }} >> ran\n- command: test -e mended';
  const { run, read } = project({ hosts: HOSTS, 'play.yml': play(tasks, 'db') });

  const { status } = run(
    `${runSlices(2, '--journal j')}; touch mended; ${runSlices(2, '--journal j --resume')}; tsible-merge ?.json`,
  );

  expect([status, listed(read('ran')).toSorted()]).toEqual([0, ['d1', 'd2', 'd3', 'd4']]);
});

test('a set of results that is not one whole run is refused, and an error in a slice is not lost', () => {
  const { run } = project({ hosts: HOSTS, 'play.yml': play('- debug:', 'db') });
  run(`${runSlices(3)}; : > empty.json; head -c 200 3.json > cut.json; tsible-playbook play.yml --output json > whole.json
    sed 's/"version": 1/"version": 2/' 3.json > newer.json; cp play.yml other.yml
    tsible-playbook other.yml --slice 3/3 --output json > other.json
    tsible-playbook gone.yml --slice 3/3 --output json > error.json`);
  const merge = (last) => run(`tsible-merge 1.json 2.json ${last}`);

  for (const [last, cause] of [
    ['', 'Of 3 slices, there is no result for 3.'],
    ['2.json', "'2.json' and '2.json' are both slice 2."],
    ['empty.json', "'empty.json' is not the result of a slice. It is empty."],
    ['cut.json', "'cut.json' is not the result of a slice. It is not JSON"],
    ['whole.json', 'It does not say which slice it is.'],
    ['newer.json', 'written by a newer tsible, in format 2'],
    ['other.json', "'other.json' is one of 3 slices of other.yml"],
    ['absent.json', "Could not read 'absent.json'"],
  ])
    expect(merge(last)).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(cause) });
  expect(merge('error.json')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Slice 3 ended with exit code 1'),
  });
});

test.each(['0/4', '5/4', '2', 'a/b', '1/0'])('the slice %s is refused', (slice) => {
  const { status, stderr } = project({ 'play.yml': play('- ping:') }).run(`tsible-playbook play.yml --slice ${slice}`);

  expect([status, stderr]).toEqual([5, expect.stringContaining(`The slice '${slice}' is not I/N with I from 1 to N.`)]);
});

test('a slice whose own hosts of a play have all failed says that it alone ends', () => {
  const { run } = project({ hosts: HOSTS, 'play.yml': play("- {fail: , when: inventory_hostname == 'd2'}", 'db') });

  expect(run('tsible-playbook play.yml --slice 1/3').stderr).toContain('ends the playbook for this slice');
});
