/** A timer cannot wait for longer than this, which is about 24 days. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Runs `work` with a signal that also aborts, with `reason`, after `seconds`. The work may stop the clock with
 * `setPaused`, for example while it is queued.
 */
export async function withDeadline<T>(
  seconds: number,
  signal: AbortSignal,
  reason: Error,
  work: (signal: AbortSignal, setPaused: (isPaused: boolean) => void) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController();
  let [leftMs, since, pauses] = [seconds * 1000, 0, 1];
  let timer: NodeJS.Timeout | undefined;

  function setPaused(isPaused: boolean): void {
    if (isPaused && pauses++ === 0) {
      clearTimeout(timer);
      leftMs -= performance.now() - since;
    } else if (!isPaused && --pauses === 0) {
      since = performance.now();
      timer = setTimeout(() => deadline.abort(reason), Math.min(leftMs, LONGEST_TIMER_MS));
    }
  }

  setPaused(false);
  try {
    return await work(AbortSignal.any([signal, deadline.signal]), setPaused);
  } finally {
    setPaused(true);
  }
}
