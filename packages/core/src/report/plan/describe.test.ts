import { expect, test } from 'vitest';
import { answered, changed, planned, recorded } from '../../../../../test/support/records.js';
import { Secrets } from '../../secrets/index.js';
import { Dict } from '../../values/index.js';
import { describePlan } from './describe.js';

const [write, command] = [planned(1, 'Write'), planned(2, 'Migrate')];
const edit = (before, after, more = {}) =>
  changed(write, 'file', '/etc/app', 'update', { diff: Dict.from({ before, after }), ...more });
const unknown = (task, more = {}) => answered(task, 'unknown', { waitsOn: command, reason: 'Not run.', ...more });
const lost = (message) => ({ code: 'unreachable', message });

function described(hosts, { known = [], isInterrupted = false } = {}) {
  const secrets = new Secrets();
  for (const secret of known) secrets.add(secret);
  return describePlan({ hosts }, { secrets, diffContext: 3, isInterrupted });
}

const groupsOf = (hosts, options) => described(hosts, options).groups.map((group) => group.hosts.join(' '));
const eachWrites = (names, contentOf) => names.map((name) => recorded(name, [edit('', contentOf(name))]));

test.each([
  ['nothing-to-do', [recorded('a', [], [answered(write, 'no-change')])]],
  ['nothing-to-do', [recorded('a', [], [unknown(command, { runsEveryTime: true })])]],
  ['cannot-tell', [recorded('a', [edit('', 'x', { isCertain: false })], [unknown(write)])]],
  ['cannot-tell', [recorded('a'), recorded('b', [], [], lost('refused'))]],
  ['cannot-tell', []],
  ['changes', [recorded('a', [edit('', 'x')]), recorded('b', [], [unknown(write)])]],
  ['fails', [recorded('a', [edit('', 'x')]), recorded('b', [], [answered(write, 'error')])]],
])('the verdict is %s (%#)', (verdict, hosts) => {
  expect(described(hosts).verdict).toBe(verdict);
});

test('an interrupted plan has no verdict but cannot-tell', () => {
  const plan = described([recorded('a'), recorded('b', [edit('', 'x')])], { isInterrupted: true });

  expect([plan, ...plan.groups, plan.hosts.a].map(({ verdict }) => verdict)).toEqual(Array(4).fill('cannot-tell'));
});

test('hosts that differ only by their own name are one group, and keep their exact values', () => {
  const hosts = ['web1', 'web2', 'web10'].map((name) =>
    recorded(name, [edit('', `name=${name}.example\nother=web100\n`, { name: `/etc/${name}.conf` })]),
  );
  const plan = described(hosts);

  expect(plan.groups).toMatchObject([{ hosts: ['web1', 'web2', 'web10'], changes: [{ name: '/etc/<host>.conf' }] }]);
  expect(plan.groups[0].changes[0].diff).toContain('+name=<host>.example\n+other=web100\n');
  expect(plan.hosts.web2.changes[0]).toMatchObject({ name: '/etc/web2.conf', diff: expect.stringContaining('=web2.') });
});

test('a line that names one host on all of them does not set that host apart', () => {
  const plan = described(eachWrites(['a', 'b', 'c'], (name) => `self ${name}\npeer a\npeer b\npeer c\nleader a\n`));

  expect(plan.groups).toHaveLength(1);
  expect(plan.groups[0].changes[0].diff).toContain('+self <host>\n+peer a\n+peer b\n+peer c\n+leader a\n');
});

test("a name inside a word is not the host's, and a file's own '<host>' is not the placeholder", () => {
  expect(groupsOf(eachWrites(['a', 'b'], (name) => `x${name}\n`))).toEqual(['a', 'b']);
  const plan = described(eachWrites(['a', 'b', 'c'], (name) => (name === 'a' ? '<host>\n' : `${name}\n`)));
  expect([plan.placeholder, plan.groups.map(({ hosts }) => hosts)]).toEqual(['<host2>', [['b', 'c'], ['a']]]);
});

test('two commands of one name are different changes', () => {
  const runs = (name, id) => recorded(name, [changed(planned(id, 'command'), 'task', 'command', 'run')]);

  expect(groupsOf([runs('a', 1), runs('b', 2), runs('c', 2)])).toEqual(['b c', 'a']);
});

test('batches are one group, though their tasks have other ids', () => {
  const batch = (name, id) => {
    const task = { ...write, id, title: `Write on ${name}` };
    return recorded(name, [edit('', 'x', { tasks: [task] })], [unknown(task, { waitsOn: task })]);
  };

  expect(groupsOf([batch('h1', 1), batch('h2', 7)])).toEqual(['h1 h2']);
});

test('an unknown, an error and a handler set a host apart, and a routine command or a note does not', () => {
  const routine = changed(command, 'task', 'Migrate', 'run', { isCertain: false });
  const plan = described([
    recorded('unknown', [], [unknown(write)]),
    recorded('error', [], [answered(write, 'error')]),
    recorded('handler', [], [answered({ ...write, id: 3, isHandler: true }, 'change')]),
    recorded('plain'),
    recorded('routine', [routine], [unknown(command, { runsEveryTime: true })]),
    recorded('noted', [], [answered(write, 'no-change', { notes: ['Mind this.'] })]),
  ]);

  expect(plan.groups.map(({ hosts }) => hosts.join(' '))).toEqual([
    'noted plain routine',
    'error',
    'handler',
    'unknown',
  ]);
  expect(plan.groups[0].answers.map(({ hosts }) => hosts)).toEqual([['noted'], ['routine']]);
  expect(plan.counts.changes.uncertain).toBe(0);
});

test('hosts that are unreachable in the same way are one group, whatever their addresses', () => {
  const hosts = [1, 2].map((n) => recorded(`h${n}`, [], [], lost(`No route to h${n} at 10.0.0.${n}:22.`)));

  expect(described(hosts).groups).toMatchObject([{ unreachable: { message: 'No route to <host> at <address>.' } }]);
  expect(described([hosts[0]]).groups[0].unreachable.message).toBe('No route to h1 at 10.0.0.1:22.');
});

test('content without a diff is compared by its checksum, which is not shown if the run has secrets', () => {
  const blob = (name, checksum) =>
    recorded(name, [changed(write, 'file', '/blob', 'create', { diffOmitted: 'binary', checksum })]);
  const hosts = [blob('a', '1111'), blob('b', '2222'), blob('c', '2222')];
  const known = ['s3cret-word'];

  expect([groupsOf(hosts), groupsOf(hosts, { known })]).toEqual(Array(2).fill(['b c', 'a']));
  expect(described(hosts).hosts.a.changes[0].checksum).toBe('1111');
  expect(JSON.stringify(described(hosts, { known }))).not.toContain('1111');
});

test('a secret is masked wherever it is, with the one that it replaces and the checksum', () => {
  const secret = 'new-s3cret';
  const task = planned(1, `Set ${secret}`);
  const location = { file: '/srv/site.yml', line: 1, column: 1, sourceLine: `x: ${secret}` };
  const fault = { code: 'x', message: secret, hint: secret, location };
  const fields = [{ name: 'comment', before: 'old-s3cret', after: secret }];
  const change = edit('pass = old-s3cret\n', `pass = ${secret}\n`, { name: secret, fields, checksum: 's3cret' });
  const answers = [answered(task, 'error', { fault, notes: [secret] }), unknown(task, { reason: secret })];
  const plan = described([recorded('a', [change], answers, fault)], { known: [secret] });

  expect(JSON.stringify(plan)).not.toContain('s3cret');
  expect(plan.hosts.a.changes[0].diff).toContain('-pass = ******** (old)\n+pass = ********\n');
});

test('a change from one known secret to another still shows', () => {
  const known = ['first-s3cret', 'second-s3cret', 'x-1\ny-2\nz-3', 'x-4\ny-5\nz-6'];
  const [beside, alone] = described(
    [recorded('a', [edit(`${known[0]}\nport 1\n`, `${known[1]}\nport 2\n`), edit(known[2], known[3])])],
    { known },
  ).hosts.a.changes;

  expect(beside.diff).toContain('-******** (old)\n-port 1\n+********\n+port 2\n');
  expect([alone.diff, alone.diffOmitted]).toEqual([undefined, 'masked']);
});

test('hosts share one object for equal changes, so that memory does not grow with their diffs', () => {
  const { hosts } = described(eachWrites(['a', 'b'], () => 'line\n'.repeat(10_000)));

  expect(hosts.a.changes[0]).toBe(hosts.b.changes[0]);
});
