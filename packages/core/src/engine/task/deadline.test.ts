import { afterEach, expect, test, vi } from 'vitest';
import { withDeadline } from './deadline.js';

afterEach(() => vi.useRealTimers());

test('time that is spent paused does not count against the deadline', async () => {
  vi.useFakeTimers();
  await withDeadline(10, new AbortController().signal, new Error('late'), async (signal, setPaused) => {
    vi.advanceTimersByTime(4000);
    setPaused(true);
    vi.advanceTimersByTime(60_000);
    setPaused(false);
    vi.advanceTimersByTime(5999);
    expect(signal.aborted).toBe(false);
    vi.advanceTimersByTime(1);
    expect(signal.reason).toEqual(new Error('late'));
  });
});
