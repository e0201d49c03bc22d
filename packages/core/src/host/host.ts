import type { Duplex } from 'node:stream';
import type { Command, CommandResult, RunOptions, ScriptRunner } from './command.js';
import type { Files } from './files/index.js';

/** Who the commands run as. It is learnt when the shell starts, so asking costs no round trip. */
export interface Identity {
  readonly uid: number;
  readonly gid: number;
  readonly user: string;
  readonly umask: number;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
}

/** One task's way to its target, already under `become`, with the task's `environment` and signal. */
export interface Host extends ScriptRunner {
  readonly files: Files;
  run(argv: readonly string[], options?: RunOptions): Promise<CommandResult>;
  /** As `run`, but a non-zero exit fails the task. */
  runOrFail(argv: readonly string[], options?: RunOptions): Promise<CommandResult>;
  /** Runs each command in order, whatever the ones before it returned, in one round trip. */
  runAll(commands: readonly Command[]): Promise<CommandResult[]>;
  identity(): Promise<Identity>;
  /** Expands `~`, `~user` and set variables from the target's environment. */
  expandPath(path: string): Promise<string>;
  /** Lets go of the connection, which closes once no task is using it. The next call logs in again. */
  disconnect(): Promise<void>;
  /** Runs `work` when no other task on this connection is running work of the same name, such as an edit of one file. */
  inTurn<T>(name: string, work: () => Promise<T>): Promise<T>;
  /** Opens a TCP connection from the target's network. The code `forwarding-prohibited` means that sshd forbids it. */
  dial(address: string, port: number): Promise<Duplex>;
}
