import type { Host } from '../host/index.js';
import type { Signature } from '../module/index.js';
import { type Dict, toText } from '../values/index.js';

/** A task that has failed on a host, and the ways to look at that host. */
export interface Failure {
  /** Absent for a module that Ansible ran. */
  readonly module: Signature | undefined;
  readonly args: Dict;
  readonly result: Dict;
  /** The error's message, and the end of all that the task printed. */
  readonly text: string;
  /** As the task had it, under `become`. */
  readonly host: Host;
  /** The same host without `become`. */
  readonly login: Host;
  readonly becomeUser: string | undefined;
}

/** One known cause of failures. */
export interface Cause {
  /** Stable, for programs. */
  readonly name: string;
  /** Whether a failure's text suggests it. */
  readonly signs: RegExp;
  /** Looks, changing nothing, and states what it found; `undefined` if that does not bear the suspicion out. */
  examine(failure: Failure): Promise<string | undefined>;
}

export function field(dict: Dict, ...names: readonly string[]): string | undefined {
  const value = names.map((name) => dict.get(name) ?? null).find((candidate) => candidate !== null);
  return value === undefined ? undefined : toText(value);
}

export function linesOf(text: string): string[] {
  return text.split('\n').filter((line) => line !== '');
}

/**
 * The address that failed, without any password or query: the one that the task was given, the last on a line with the
 * `signs`, or the only one that its command and output name.
 */
export function addressOf({ result, args, text }: Failure, signs: RegExp): URL | undefined {
  const blamed = linesOf(text).filter((line) => signs.test(line));
  const named = new Set(addressesIn(`${field(result, 'cmd') ?? ''}\n${text}`));
  const written =
    field(args, 'url') ?? blamed.flatMap(addressesIn).at(-1) ?? (named.size === 1 ? [...named][0] : undefined);
  if (written === undefined || !URL.canParse(written)) return undefined;
  const { origin, pathname } = new URL(written);
  return origin === 'null' ? undefined : new URL(origin + pathname);
}

function addressesIn(text: string): string[] {
  return text.match(/\bhttps?:\/\/[^\s"'<>\])]*[^\s"'<>\]):.,;]/g) ?? [];
}
