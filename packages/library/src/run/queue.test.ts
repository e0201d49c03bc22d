import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { EventQueue } from './queue.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function queueOf(count) {
  const queue = new EventQueue({ weight: 8, readerTimeoutMs: 1000 });
  const push = (more) => Array.from({ length: more }, () => ++pushed).forEach((n) => void queue.push(() => n, 1));
  let pushed = 0;
  push(count);
  return { queue, push };
}

test('with no reader the run is never held, and only the newest events are kept', async () => {
  const { queue } = queueOf(20);
  expect(queue.pace()).toBeUndefined();

  const reader = queue.read();

  expect((await reader.next()).value).toMatchObject({ type: 'dropped', count: 12 });
  expect((await reader.next()).value).toBe(13);
});

test('a slow reader holds the run for as long as it goes on reading, and loses nothing', async () => {
  const { queue } = queueOf(7);
  const reader = queue.read();
  await reader.next();
  const resumed = vi.fn();
  queue.pace().then(resumed);

  for (const expected of [2, 3, 4, 5]) {
    await vi.advanceTimersByTimeAsync(900);
    expect(resumed).not.toHaveBeenCalled();
    expect((await reader.next()).value).toBe(expected);
  }

  expect(resumed).toHaveBeenCalled();
});

test('a reader that has stopped holds the run once, and again only after it has read', async () => {
  const { queue, push } = queueOf(7);
  const reader = queue.read();
  await reader.next();
  const pause = queue.pace();

  await vi.advanceTimersByTimeAsync(1000);
  await pause;
  push(2);

  expect(queue.pace()).toBeUndefined();
  await reader.next();
  expect(queue.pace()).toBeInstanceOf(Promise);
});

test('a reader that leaves frees the run at once, and no timer is left', async () => {
  const { queue } = queueOf(8);
  const reader = queue.read();
  await reader.next();
  const pause = queue.pace();

  await reader.return();

  await pause;
  expect(vi.getTimerCount()).toBe(0);
});

test('a reader that leaves before its first read never holds the run', async () => {
  const { queue } = queueOf(8);

  await queue.read().return();

  expect(queue.pace()).toBeUndefined();
});
