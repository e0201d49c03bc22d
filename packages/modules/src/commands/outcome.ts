import type { CommandResult, ModuleResult } from '@tsible/core/module';
import { localTime } from '@tsible/core/module';

/** A program that ran counts as a change, whatever it returned. */
export function exitOutcome({ rc, stdout, stderr }: Pick<CommandResult, 'rc' | 'stdout' | 'stderr'>): ModuleResult {
  return { changed: true, rc, stdout, stderr, ...(rc === 0 ? {} : { failed: true, msg: 'non-zero return code' }) };
}

/** `start`, `end` and `delta` as Python prints them, by the controller's clock. */
export function timings(start: number, end: number): ModuleResult {
  const delta = end - start;
  const hours = Math.floor(delta / 3_600_000);
  return {
    start: localTime(start),
    end: localTime(end),
    delta: `${hours}${new Date(delta).toISOString().slice(13, -1)}000`,
  };
}

/** A pattern anchored at the end would take quadratic time on output with many blank lines. */
export function withoutLineEnds(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n' || text[end - 1] === '\r') end--;
  return text.slice(0, end);
}
