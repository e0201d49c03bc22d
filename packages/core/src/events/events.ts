import type { Location } from '../errors/index.js';
import type { Dict, Value } from '../values/index.js';
import type { StatCombination } from './custom-stats.js';

/** Determines how a task is shown. A `debug` task shows its message, and a `command` its output. */
export type TaskKind = 'module' | 'command' | 'debug' | 'facts' | 'include' | 'meta';

export interface TaskInfo {
  /** Identifies the task across its events. A task that runs again gets a new id. */
  readonly id: number;
  /** As the banner shows it, with the role's name in front. */
  readonly title: string;
  /** Its own name, rendered; empty if it has none. */
  readonly name: string;
  /** The module's full name, or the action as written. */
  readonly action: string;
  readonly writtenAction: string;
  readonly isHandler: boolean;
  readonly kind: TaskKind;
  readonly checkMode: boolean;
  /** The arguments as written, if `display_args_to_stdout` is on and `no_log` is not. */
  readonly args: Dict | undefined;
  readonly location: Location | undefined;
  readonly role:
    | { readonly shortName: string; readonly path: string; readonly collection: string | undefined }
    | undefined;
  /** Built on demand, because only callbacks read it. */
  definition(): TaskDefinition;
}

export interface TaskDefinition {
  /** The same each time that the task runs, as a handler may. */
  readonly id: number;
  /** As written, under the names of Ansible's attributes. */
  readonly keywords: Dict;
}

/** Describes a failure for a person to read. */
export interface Fault {
  readonly code: string;
  readonly message: string;
  readonly hint: string | undefined;
  readonly location: Location | undefined;
  /** The name of the diagnosed cause that `hint` explains. */
  readonly cause?: string | undefined;
  /** For a task: the includes, imports and role entries that led to it, nearest first. */
  readonly includedFrom?: readonly Location[] | undefined;
}

export type Status = 'ok' | 'changed' | 'skipped' | 'failed' | 'unreachable';

interface HostEvent {
  readonly task: TaskInfo;
  readonly host: string;
}

/** The result of a task or of one loop item. `no_log` has already been applied. */
export interface ResultEvent extends HostEvent {
  readonly status: Status;
  readonly result: Dict;
  /** The result's `diff`, where the run or the task asks for diffs. */
  readonly diff: Value | undefined;
  readonly fault: Fault | undefined;
  readonly delegate: { readonly name: string; readonly address: string | undefined } | undefined;
  /** Whether the result is printed even without `-v`, as that of `debug` is. */
  readonly isShown: boolean;
  /** Under `--plan`: only a run can tell what it does, so `status` says nothing. */
  readonly isUnknown?: true;
}

export interface HostCounts {
  readonly ok: number;
  readonly changed: number;
  readonly unreachable: number;
  readonly failed: number;
  readonly skipped: number;
  readonly rescued: number;
  readonly ignored: number;
}

/** The events that a run emits. The engine prints nothing. */
export type RunEvent =
  | {
      readonly type: 'run-start';
      readonly configFile: string | undefined;
      readonly slice?: { readonly index: number; readonly count: number } | undefined;
    }
  | {
      readonly type: 'playbook-start';
      readonly path: string;
      readonly plays: number;
      readonly checkMode: boolean;
      /** Under `--slice`: what all the slices of one run have in common. */
      readonly run?: Readonly<Record<string, string>> | undefined;
    }
  | {
      readonly type: 'play-start';
      readonly name: string;
      /** The hosts of this batch. Under `serial`, a play starts once for each batch. */
      readonly hosts: readonly string[];
      readonly isLockstep: boolean;
      readonly checkMode: boolean;
      readonly location: Location | undefined;
      /** As in `TaskDefinition`, with `extra_vars` and some `magic_vars`. */
      keywords(): Dict;
    }
  | ({ readonly type: 'handler-notified' } & HostEvent)
  /** These callbacks run through the bridge, in place of any built-in report of the same name. */
  | { readonly type: 'callbacks-bridged'; readonly names: readonly string[] }
  | {
      readonly type: 'callback-output';
      readonly stream: 'stdout' | 'stderr';
      readonly text: string;
      readonly isOfStdoutCallback: boolean;
    }
  /** The bridged stdout callback has failed to show this event, which is already masked. */
  | { readonly type: 'callback-missed'; readonly event: RunEvent }
  | { readonly type: 'no-hosts-matched' }
  | { readonly type: 'no-hosts-remaining' }
  /** A step of a login, or a command that is sent. Only `-vvv` asks for these. */
  | { readonly type: 'trace'; readonly host: string; readonly text: string }
  | { readonly type: 'retry-file'; readonly path: string }
  | {
      readonly type: 'task-start';
      readonly task: TaskInfo;
      readonly hosts: readonly string[];
      /** The fraction of the run that comes before the task, from 0 to 1. */
      readonly progress: number;
    }
  | ({ readonly type: 'host-start' } & HostEvent)
  | ({ readonly type: 'output'; readonly stream: 'stdout' | 'stderr'; readonly text: string } & HostEvent)
  | ({
      readonly type: 'transfer';
      readonly direction: 'upload' | 'download';
      readonly bytes: number;
      readonly totalBytes: number | undefined;
    } & HostEvent)
  | ({ readonly type: 'item-result'; readonly label: string } & ResultEvent)
  | ({
      readonly type: 'task-result';
      /** Whether it sums up loop items, each of which had its own event. */
      readonly hasItems: boolean;
      readonly isIgnored: boolean;
      readonly isRescued: boolean;
      readonly durationMs: number;
      readonly attempts: number;
      readonly roundTrips: number;
      /** Whether Ansible ran its module, through the bridge. */
      readonly isBridged: boolean;
      /** The task has done its work, but notifies a handler that does not exist, which ends the run. */
      readonly endsRun?: boolean;
    } & ResultEvent)
  | ({
      readonly type: 'task-retry';
      readonly attempt: number;
      readonly retriesLeft: number;
      readonly delayMs: number;
    } & ResultEvent)
  | ({
      readonly type: 'module-retry';
      readonly attempt: number;
      readonly reason: string;
      readonly delayMs: number;
    } & HostEvent)
  | ({ readonly type: 'async-status'; readonly jobId: string; readonly state: 'running' | 'ok' | 'failed' } & HostEvent)
  | ({ readonly type: 'notice'; readonly text: string } & HostEvent)
  | {
      readonly type: 'included';
      readonly task: TaskInfo;
      /** A file's path, or a role's name. */
      readonly target: string;
      readonly hosts: readonly string[];
      readonly label: string | undefined;
    }
  | {
      readonly type: 'warning';
      readonly message: string;
      readonly isDeprecation: boolean;
      readonly location: Location | undefined;
    }
  | {
      readonly type: 'recap';
      readonly hosts: ReadonlyMap<string, HostCounts>;
      /** From `set_stats`: by host, and under `_run` for the whole run. */
      readonly customStats: ReadonlyMap<string, Dict>;
      readonly combinations?: ReadonlyMap<string, StatCombination>;
    }
  | {
      readonly type: 'resume';
      readonly finished: number /** Each host's first unfinished task. */;
      readonly next: ReadonlyMap<string, string>;
    }
  | { readonly type: 'interrupt'; readonly stage: 'stop' | 'kill' }
  | {
      readonly type: 'run-end';
      readonly exitCode: number;
      readonly durationMs: number;
      readonly fault: Fault | undefined;
    };

export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { readonly type: Type }>;

export type EventListener = (event: RunEvent) => void;
