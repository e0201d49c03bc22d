import { setTimeout as delay } from 'node:timers/promises';
import type { CommandResult } from '@tsible/core/module';

const PAUSE_MS = 500;

interface LockWait {
  /** Matches the error of a package manager that did nothing because another process held its lock. */
  readonly locked: RegExp;
  readonly seconds: number;
  readonly signal: AbortSignal;
}

/** Runs a command again until it gets its lock or the time is up, and returns its last result. */
export async function waitingForLock(
  run: () => Promise<CommandResult>,
  { locked, seconds, signal }: LockWait,
): Promise<CommandResult> {
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    const result = await run();
    if (result.rc === 0 || !locked.test(result.stderr) || performance.now() >= deadline) return result;
    await delay(PAUSE_MS, undefined, { signal });
  }
}
