import { setImmediate } from 'node:timers/promises';

const LONGEST_STRETCH_MS = 25;

/**
 * Tasks that need no host, such as `set_fact`, never wait for the event loop, so a long row of them would hold up
 * keys, signals and the caller's own work. The function gives a pause whenever the loop is due a turn.
 */
export function breather(): () => Promise<void> | undefined {
  let since = performance.now();
  let pause: Promise<void> | undefined;
  return () => {
    if (performance.now() - since < LONGEST_STRETCH_MS) return undefined;
    // All forks share it: one that went on would keep the loop from turning.
    pause ??= setImmediate().then(() => {
      since = performance.now();
      pause = undefined;
    });
    return pause;
  };
}
