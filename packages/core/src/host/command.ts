/** Input that is too large to hold in memory. */
export interface Stream {
  readonly length: number;
  open(): AsyncIterable<Uint8Array>;
}

/** A `.sh` file, as its import gives it. `name` is the file's, without the extension. */
export interface ShellScript {
  readonly name: string;
  readonly text: string;
}

export interface RunOptions {
  /** Sent on standard input, which is otherwise empty. Secrets travel here, never in arguments. */
  readonly stdin?: string | Uint8Array | Stream | undefined;
  readonly cwd?: string | undefined;
  /** Added to the task's `environment`. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /**
   * Gives the program pipes of its own, which can cost six more forks. It may then leave a daemon behind or open
   * `/dev/stderr`, and a signal can be told from an exit code. On by default for `run` and `runOrFail`, off for
   * `script` and `runAll`.
   */
  readonly ownPipes?: boolean | undefined;
  /** Shows the program's output to the operator as it arrives. */
  readonly live?: boolean | undefined;
  /** The command as the task's result shows it, which an `async` job keeps for `async_status`. */
  readonly shownAs?: string | readonly string[] | undefined;
  /** Read-only: a loop may run it early and discard the result, and other users' idle shells stay open. */
  readonly onlyReads?: boolean | undefined;
  /** Leaves `PATH` as it is. Otherwise the system's `bin` and `sbin` folders are added at its end. */
  readonly exactPath?: boolean | undefined;
}

export interface Command extends RunOptions {
  readonly argv: readonly string[];
}

/**
 * A request to a program that stays on the host between tasks. The program replies as a shell does: it signals `begun`
 * with the marker before it acts, and ends both streams with the marker and `end`.
 */
export interface ResidentCall {
  /** Calls with the same key, user and environment go to the same process. */
  readonly key: string;
  /** Whether the program notices for itself when a change on the host concerns it. If not, it ends with the shells. */
  readonly outlivesChanges: boolean;
  /** The program must signal `send` with the marker, and is then given `source` and its first request. */
  argv(marker: string): readonly string[];
  readonly source: string;
  /** The text of the request's arguments, which is searched for the names of users whose idle logins must end. */
  readonly words: readonly string[];
  /** `sent` belongs to one process, so that the caller can record what that process already has. */
  encode(marker: string, sent: Set<string>): string;
}

export interface CommandResult {
  /** The exit code; minus the signal that ended the program (128 plus it, without `ownPipes`); or see `notStarted`. */
  readonly rc: number;
  /** Why nothing ran. `rc` is then the errno: 2 (not found), 8 (not a program) or 13 (not permitted). */
  readonly notStarted?: 'program' | 'cwd';
  readonly stdout: string;
  readonly stderr: string;
  readonly stdoutBytes: Buffer;
}

/** The one call that the file operations need of a host. */
export interface ScriptRunner {
  /** Runs a POSIX shell script in a subshell. Everything that varies goes in `args`, as `$1` and so on. */
  script(script: ShellScript, args?: readonly string[], options?: RunOptions): Promise<CommandResult>;
}
