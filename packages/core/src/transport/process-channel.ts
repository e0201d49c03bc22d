import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { reasonOf, TsibleError } from '../errors/index.js';
import type { ConnectionsOptions } from './settings.js';
import type { Channel } from './transport.js';

export interface ProcessChannel extends Channel {
  /** Resolves after the last output; with `null` if a signal ended the process. */
  readonly exitCode: Promise<number | null>;
  /** Resolves when the process exits, even if its children still hold its outputs open. */
  readonly exited: Promise<unknown>;
  kill(): void;
  /** Sends SIGTERM to whatever is left in the program's process group. */
  killGroup(): void;
}

/** A program on the controller, as a channel. */
export async function startProcess(
  program: string,
  args: readonly string[],
  { cwd, env }: Pick<ConnectionsOptions, 'cwd' | 'env'>,
): Promise<ProcessChannel> {
  // In a session of its own, so that Ctrl-C reaches only the controller, which decides what to kill.
  const child = spawn(program, args, { cwd, env, detached: true });
  await once(child, 'spawn').catch((cause: unknown) => {
    throw new TsibleError('shell-start', `Cannot start ${program} in ${cwd}: ${reasonOf(cause)}.`, { cause });
  });
  const { stdin, stdout, stderr } = child;
  // A write to a program that has ended fails; `ended` already reports that.
  stdin.on('error', () => {});
  const exitCode = new Promise<number | null>((resolve) => child.on('close', resolve));
  return {
    stdin,
    stdout,
    stderr,
    exitCode,
    exited: new Promise((resolve) => child.on('exit', resolve)),
    ended: exitCode.then(() => undefined),
    kill: () => child.kill(),
    killGroup() {
      try {
        if (child.pid !== undefined) process.kill(-child.pid);
      } catch {
        // The process group is already empty.
      }
    },
    close() {
      for (const stream of [stdin, stdout, stderr]) stream.destroy();
      child.unref();
    },
  };
}
