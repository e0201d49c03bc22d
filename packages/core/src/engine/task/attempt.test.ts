import { expect, test } from 'vitest';
import { runTask } from '../../../../../test/support/task.js';

test('until retries after each delay, and counts the attempts', async () => {
  const task = { probe: {}, register: 'last', until: 'last.call == 3', retries: 5, delay: 2 };

  const { status, result, pauses, events } = await runTask(task, (_, call) => ({ call }));

  expect([status, result.attempts, pauses]).toEqual(['ok', 3, [2000, 2000]]);
  expect(events.map(({ type, retriesLeft }) => [type, retriesLeft])).toEqual([
    ['task-retry', 5],
    ['task-retry', 4],
  ]);
});

test('a condition that never holds fails the task after one try and its retries', async () => {
  const { status, fault, calls } = await runTask({ probe: {}, until: false, retries: 2 }, () => ({}));

  expect([status, fault.code, calls.length]).toEqual(['failed', 'retries-exhausted', 3]);
});

test('retries without until stop at the first success', async () => {
  const { status, calls } = await runTask({ probe: {}, retries: 5 }, (_, call) => ({ failed: call < 2 }));

  expect([status, calls.length]).toEqual(['ok', 2]);
});

test('failed_when sees the changed that changed_when gave', async () => {
  const task = { probe: {}, register: 'last', changed_when: true, failed_when: 'last.changed' };

  const { status, fault } = await runTask(task, () => ({ changed: false }));

  expect([status, fault.code]).toEqual(['failed', 'failed-when']);
});

test('failed_when cannot excuse an argument that does not render', async () => {
  const { status, calls } = await runTask({ probe: { a: '{{ missing }}' }, failed_when: false }, () => ({}));

  expect([status, calls]).toEqual(['failed', []]);
});

test.each([
  [{ changed: true }, ['restart']],
  [{ changed: false }, []],
  [{ changed: true, failed: true }, []],
])('the result %j notifies %j', async (returned, expected) => {
  const { notify } = await runTask({ probe: {}, notify: 'restart' }, () => returned);

  expect(notify).toEqual(expected);
});
