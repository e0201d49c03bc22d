import { setImmediate } from 'node:timers/promises';

const LONGEST_BLOCKING_MS = 25;

/**
 * Tasks that need no host, such as `set_fact`, never yield to the event loop, so a long series of them would block key
 * presses, signals and the caller's own work. The returned function gives a promise to await when it is time to yield.
 */
export function createYielder(): () => Promise<void> | undefined {
  let since = performance.now();
  let pause: Promise<void> | undefined;
  return () => {
    if (performance.now() - since < LONGEST_BLOCKING_MS) return undefined;
    // All forks share the promise. If one of them continued, the event loop would stay blocked.
    pause ??= setImmediate().then(() => {
      since = performance.now();
      pause = undefined;
    });
    return pause;
  };
}
