import { expect, test } from 'vitest';
import { ended, event, printed, started, taskNamed } from '../../../../../test/support/events.js';
import { collapseRedraws } from './detail.js';
import { reduce } from './reduce.js';
import { emptyRun, shownStep } from './run.js';

const task = taskNamed('Build');
const next = taskNamed('Test', 2);

function after(events) {
  const run = emptyRun(0);
  for (const each of events) reduce(run, each);
  return run;
}

const stepOn = (run, host = 'a') => shownStep(run.hosts.get(host));
const on = (type, fields = {}) => event(type, { host: 'a', task, ...fields });

test.each([
  ['waiting', []],
  ['running', [on('host-start')]],
  ['retrying', [on('retry', { attempt: 1, delayMs: 5000, reason: 'not yet' })]],
  ['transferring', [on('transfer', { direction: 'upload', bytes: 1, totalBytes: 2 })]],
  ['running', [on('transfer', { direction: 'upload', bytes: 2, totalBytes: 2 })]],
  ['changed', [ended('a', task, 'changed')]],
  ['unknown', [ended('a', task, 'ok', { isUnknown: true })]],
  ['ignored', [ended('a', task, 'unreachable', { isIgnored: true })]],
  ['rescued', [ended('a', task, 'failed', { isRescued: true })]],
  ['ok', [event('included', { task, target: 'x.yml', hosts: ['a'] })]],
  ['ok', [ended('a', task, 'ok'), printed('a', task, 'late\n')]],
  [
    'ok',
    [
      ended('a', task, 'ok'),
      event('task-start', { task: taskNamed('meta', 2, 'ansible.builtin.meta', 'meta'), hosts: ['a'], progress: 1 }),
    ],
  ],
])('a host is %s (%#), and its task counts it once', (state, events) => {
  const run = after([...started(['a'], task), ...events]);

  expect(stepOn(run).state).toBe(state);
  expect(Object.entries(run.tasks[0].counts).filter(([, count]) => count !== 0)).toEqual([[state, 1]]);
});

test('a failed host shows its always section while it runs, and then its failure again', () => {
  const events = [...started(['a'], task), ended('a', task, 'failed'), event('host-start', { host: 'a', task: next })];

  expect(stepOn(after(events)).task).toBe(next);
  expect(stepOn(after([...events, ended('a', next, 'ok')])).state).toBe('failed');
});

test('a failed host that joins a later play is no longer shown as failed', () => {
  const events = [...started(['a'], task), ended('a', task, 'failed'), ...started(['a'], next), ended('a', next, 'ok')];

  expect(stepOn(after(events)).state).toBe('ok');
});

test('a loop fails with the cause of its first failed item', () => {
  const item = on('item-result', { status: 'failed', label: 'x', result: { msg: 'No x', rc: 3 } });
  const run = after([...started(['a'], task), item, ended('a', task, 'failed', { result: { msg: 'One or more' } })]);

  expect(stepOn(run)).toMatchObject({ output: 'failed: x => No x (rc=3)\n', fault: { message: 'No x (rc=3)' } });
});

test('output comes from the result only if none came live', () => {
  const result = ended('a', task, 'changed', { result: { stdout: 'one', stderr: 'two' } });

  expect(stepOn(after([...started(['a'], task), result])).output).toBe('one\ntwo');
  expect(stepOn(after([...started(['a'], task), printed('a', task, 'one\n'), result])).output).toBe('one\n');
});

test('hosts that go at their own pace share the record of a task', () => {
  const again = event('task-start', { task: { ...task, id: 7 }, hosts: ['b'], progress: 0.1 });
  const run = after([...started(['a'], task, false), again]);

  expect([run.tasks.length, run.tasks[0].counts.waiting, run.progress]).toEqual([1, 2, 0.5]);
});

test('a progress bar leaves its last drawing, and does not push out the lines before it', () => {
  const drawings = Array.from({ length: 20_000 }, (_, index) => printed('a', task, `part ${index}\r`));
  const run = after([...started(['a'], task), printed('a', task, 'first\r\n'), ...drawings]);

  expect(collapseRedraws(stepOn(run).output).trimEnd()).toBe('first\npart 19999');
});

test('only the end of endless output is kept', () => {
  const lines = Array.from({ length: 50_000 }, (_, index) => printed('a', task, `line ${index}\n`));
  const { output } = stepOn(after([...started(['a'], task), ...lines]));

  expect(output.length).toBeLessThanOrEqual(65_536);
  expect(output).toMatch(/^…\nline \d+\n.*line 49999\n$/s);
});

test('with 10,000 hosts the oldest detail goes, while counts and failures stay', () => {
  const hosts = Array.from({ length: 10_000 }, (_, index) => `h${index}`);
  const result = { stdout: 'x'.repeat(5000) };
  const run = after([
    ...started(hosts, task),
    ...hosts.map((host) => ended(host, task, host === 'h0' ? 'failed' : 'ok', { result })),
  ]);
  const kept = hosts.reduce((sum, host) => sum + stepOn(run, host).output.length, 0);

  expect(kept).toBeLessThan(9_000_000);
  expect(['h0', 'h1', 'h9999'].map((host) => stepOn(run, host).output.length)).toEqual([5000, 0, 5000]);
  expect(run.tasks[0].counts).toMatchObject({ ok: 9999, failed: 1, waiting: 0 });
});
