import type { Duplex } from 'node:stream';
import type { Command, CommandResult, ResidentCall, RunOptions, ScriptRunner } from './command.js';
import type { Files } from './files/index.js';
import type { HostPlan } from './plan/host-plan.js';

/** The user that commands run as. It is read when the shell starts, so asking costs no round trip. */
export interface Identity {
  readonly uid: number;
  readonly gid: number;
  readonly user: string;
  readonly umask: number;
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  /** The host's system, as `uname -s` prints it. */
  readonly system: string;
}

/** A task's access to its target, with `become`, the task's `environment` and its abort signal already applied. */
export interface Host extends ScriptRunner {
  readonly files: Files;
  /** Set under `--plan`, for a module with the trait `plans`. Only commands that are marked `onlyReads` run then. */
  readonly plan?: HostPlan | undefined;
  run(argv: readonly string[], options?: RunOptions): Promise<CommandResult>;
  /** As `run`, but a non-zero exit fails the task. */
  runOrFail(argv: readonly string[], options?: RunOptions): Promise<CommandResult>;
  /** Runs each command in order, whatever the ones before it returned, in one round trip. */
  runAll(commands: readonly Command[]): Promise<CommandResult[]>;
  /** Resolves to undefined, with nothing run, if the program cannot be kept on this host. */
  callResident(call: ResidentCall): Promise<CommandResult | undefined>;
  identity(): Promise<Identity>;
  /** Expands `~`, `~user` and set variables from the target's environment. */
  expandPath(path: string): Promise<string>;
  /** Releases the connection, which closes once no task is using it. The next call logs in again. */
  disconnect(): Promise<void>;
  /** Runs `work` under a named lock of this connection, for example to keep two edits of one file apart. */
  withLock<T>(name: string, work: () => Promise<T>): Promise<T>;
  /** Opens a TCP connection from the target's network. The code `forwarding-prohibited` means that sshd forbids it. */
  dial(address: string, port: number): Promise<Duplex>;
}
