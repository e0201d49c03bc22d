/** Runs work under a signal that also aborts, with `reason`, after so many seconds. */
export async function withDeadline<T>(
  seconds: number,
  signal: AbortSignal,
  reason: Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const deadline = new AbortController();
  // A timer cannot wait for longer than this, which is about 24 days.
  const timer = setTimeout(() => deadline.abort(reason), Math.min(seconds * 1000, 2 ** 31 - 1));
  try {
    return await work(AbortSignal.any([signal, deadline.signal]));
  } finally {
    clearTimeout(timer);
  }
}
