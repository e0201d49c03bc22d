import { expect, test } from 'vitest';
import { runTask } from '../../../../../test/support/task.js';

const probe = { value: '{{ item }}' };

test('a failed item fails the task, and the later items still run', async () => {
  const { status, result, events } = await runTask({ probe, loop: [1, 2, 3] }, ({ value }) => ({
    failed: value === 2,
    changed: value === 3,
  }));

  expect([status, result.changed]).toEqual(['failed', true]);
  expect(events.map((event) => [event.label, event.status])).toEqual([
    ['1', 'ok'],
    ['2', 'failed'],
    ['3', 'changed'],
  ]);
});

test("an item's condition sees the result of the item before", async () => {
  const task = { probe, loop: [1, 2, 3], register: 'last', when: 'last.seen | default(0) != 1' };

  const { calls } = await runTask(task, ({ value }) => ({ seen: value }));

  expect(calls).toEqual([{ value: 1 }, { value: 3 }]);
});

test('the pause comes between items, and break_when ends the loop', async () => {
  const task = { probe, loop: [1, 2, 3], loop_control: { pause: 4, break_when: 'item == 2' } };

  const { status, calls, pauses } = await runTask(task, () => ({}));

  expect([status, calls.length, pauses]).toEqual(['ok', 2, [4000]]);
});

test.each([
  [false, 'skipped'],
  [true, 'failed'],
])('with when: %s, a loop over an undefined variable is %s', async (when, expected) => {
  const { status } = await runTask({ probe, loop: '{{ missing }}', when }, () => ({}));

  expect(status).toBe(expected);
});

test('an interrupted loop fails, and keeps the results so far', async () => {
  const interrupt = new AbortController();
  const answer = () => {
    interrupt.abort();
    return { changed: true };
  };

  const { status, result } = await runTask({ probe, loop: [1, 2, 3] }, answer, { interrupt });

  expect([status, result.msg, result.changed]).toEqual(['failed', 'Interrupted after 1 of 3 items.', true]);
  expect(result.results).toHaveLength(1);
});

test('under no_log, no event has the item', async () => {
  const { events } = await runTask({ probe, loop: ['hunter2'], no_log: true }, ({ value }) => ({ value }));

  expect(events).toHaveLength(1);
  expect(JSON.stringify([events[0].label, [...events[0].result]])).not.toContain('hunter2');
});
