import type { Fault, JsonObject, Position } from './data.js';

export interface Task {
  /** Identifies the task across its events. A task that runs again gets a new id. */
  readonly id: number;
  /** As the banner shows it, with the role's name in front. */
  readonly name: string;
  /** The module's full name, or the action as written. */
  readonly action: string;
  /** `debug` prints a message, `command` is `command`, `shell` or `raw`, and `facts` gathers facts. No result follows a `meta`. */
  readonly kind: 'module' | 'command' | 'debug' | 'facts' | 'include' | 'meta';
  readonly isHandler: boolean;
  readonly checkMode: boolean;
  readonly position?: Position | undefined;
}

export type Status = 'ok' | 'changed' | 'skipped' | 'failed' | 'unreachable';

export interface TaskFault extends Fault {
  /** The cause that a diagnostic check on the host found, such as `full-disk`. `hint` explains it. */
  readonly cause?: string | undefined;
  /** The includes, imports and role entries that led to the task, nearest first. */
  readonly includedFrom: readonly Position[];
}

/** The outcome of a task, or of one loop item, on one host. `no_log` has already been applied. */
export interface Outcome {
  readonly task: Task;
  readonly host: string;
  readonly status: Status;
  /** Ansible's result keys, such as `rc` and `stdout`. */
  readonly result: JsonObject;
  /** A unified diff, if the run or the task asks for diffs and something changed. */
  readonly diff?: string | undefined;
  readonly fault?: TaskFault | undefined;
  /** The host that `delegate_to` named. */
  readonly delegate?: string | undefined;
  /** In a plan: only a run can tell what it does, so `status` says nothing. */
  readonly isUnknown?: true | undefined;
}

export interface TaskResult extends Outcome {
  /** The task failed or the host was unreachable, and `ignore_errors` or `ignore_unreachable` applies. */
  readonly isIgnored: boolean;
  /** It failed inside a block whose `rescue` takes over. */
  readonly isRescued: boolean;
  /** It ran through the Python bridge. */
  readonly isBridged: boolean;
  readonly durationMs: number;
  /** How often the module ran under `until`; in a loop, the most for any item. 0 if it never ran. */
  readonly attempts: number;
  /** The number of round trips to the host. */
  readonly roundTrips: number;
}

export interface ItemResult extends Outcome {
  readonly label: string;
}

/** One host's line of the recap. */
export interface Counts {
  readonly ok: number;
  readonly changed: number;
  readonly unreachable: number;
  readonly failed: number;
  readonly skipped: number;
  readonly rescued: number;
  readonly ignored: number;
}

export interface HostResult {
  readonly counts: Counts;
  /** In order of completion. Empty under `keepResults: false`. */
  readonly tasks: readonly (TaskResult & {
    /** For a loop: each item, with its own diff. */
    readonly items?: readonly ItemResult[];
  })[];
}

export interface RunResult {
  /** Whether the exit code is 0. */
  readonly ok: boolean;
  /** Ansible's: 0, 2 if a host failed, 4 if one was unreachable, 99 if the run was interrupted. */
  readonly exitCode: number;
  readonly isInterrupted: boolean;
  readonly durationMs: number;
  /** Each host on which a task ran or was skipped. */
  readonly hosts: Readonly<Record<string, HostResult>>;
}
