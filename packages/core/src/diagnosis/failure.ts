import type { Host } from '../host/index.js';
import type { Signature } from '../module/index.js';
import { type Dict, toText } from '../values/index.js';

/** A task that failed on a host, with access to that host for diagnosis. */
export interface Failure {
  /** Absent for a module that Ansible ran. */
  readonly module: Signature | undefined;
  readonly args: Dict;
  readonly result: Dict;
  /** The error's message, and the end of all that the task printed. */
  readonly text: string;
  /** The host as the task had it, under `become`. */
  readonly host: Host;
  /** The same host without `become`. */
  readonly login: Host;
  readonly becomeUser: string | undefined;
}

/** One known cause of failures. */
export interface Cause {
  /** A stable identifier, for programs. */
  readonly name: string;
  /** Matches the failure messages that suggest this cause. */
  readonly symptoms: RegExp;
  /** Runs read-only checks on the host. Returns a hint if they confirm the cause, or else `undefined`. */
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
 * The URL that failed, without any password or query: the task's own, the last on a line that matches the pattern, or
 * the only one in its command and output.
 */
export function addressOf({ result, args, text }: Failure, symptoms: RegExp): URL | undefined {
  const blamed = linesOf(text).filter((line) => symptoms.test(line));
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
