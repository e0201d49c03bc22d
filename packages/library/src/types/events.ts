import type { Fault, JsonObject, Position } from './data.js';
import type { Counts, Outcome, Task, TaskResult } from './results.js';

interface OnHost {
  readonly task: Task;
  readonly host: string;
}

/** The fields of each type of event. Later releases may add types and fields, so ignore those you do not know. */
interface Fields {
  'playbook-start': { readonly path: string; readonly checkMode: boolean };
  /** Under `serial`, a play starts once for each batch. `hosts` is empty where its pattern matches none. */
  'play-start': {
    readonly name: string;
    readonly hosts: readonly string[];
    /** False under the strategies `free` and `host_pinned`, where hosts run their tasks independently. */
    readonly isLockstep: boolean;
    readonly position?: Position | undefined;
  };
  'task-start': {
    readonly task: Task;
    readonly hosts: readonly string[];
    /** The fraction of the whole run that comes before this task, from 0 to 1. A dynamic include counts as one task. */
    readonly progress: number;
  };
  /** The host has been given a fork and starts the task. Until then it is queued. */
  'host-start': OnHost;
  /** A program's output, as whole lines with their newlines. A line that is never finished is sent without one. */
  output: OnHost & { readonly stream: 'stdout' | 'stderr'; readonly text: string };
  /** The progress of a large file transfer. `totalBytes` is omitted if the size is unknown. */
  transfer: OnHost & {
    readonly direction: 'upload' | 'download';
    readonly bytes: number;
    readonly totalBytes?: number | undefined;
  };
  /** An attempt has failed, and the next starts in `delayMs`. `retriesLeft` is given under `until`. */
  retry: OnHost & {
    readonly attempt: number;
    readonly delayMs: number;
    readonly reason: string;
    readonly retriesLeft?: number | undefined;
  };
  'async-status': OnHost & { readonly jobId: string; readonly state: 'running' | 'ok' | 'failed' };
  /** A line for the operator, such as "Pausing for 5 seconds". */
  notice: OnHost & { readonly text: string };
  'item-result': Outcome & { readonly label: string };
  'task-result': TaskResult;
  /** `target` is a file's path or a role's name. A successful include emits this instead of a `task-result`. */
  included: { readonly task: Task; readonly target: string; readonly hosts: readonly string[] };
  warning: { readonly message: string; readonly isDeprecation: boolean; readonly position?: Position | undefined };
  /**
   * The run resumes from its journal. The `finished` steps are skipped and emit no events. `next` has each host's first
   * unfinished task.
   */
  resume: { readonly finished: number; readonly next: Readonly<Record<string, string>> };
  /** `stop`: nothing new starts, and running tasks may end. `kill`: their commands are being killed. */
  interrupt: { readonly stage: 'stop' | 'kill' };
  /** The end of one playbook. The counts are those of the whole run so far. */
  recap: {
    readonly hosts: Readonly<Record<string, Counts>>;
    /** From `set_stats`: by host, and under `_run` for the whole run. */
    readonly customStats: Readonly<Record<string, JsonObject>>;
  };
  /** The reader fell behind, and `count` events before this one were left out. */
  dropped: { readonly count: number };
  /** Always the last event. `fault` is the error that ended the run, if one did. */
  'run-end': { readonly exitCode: number; readonly durationMs: number; readonly fault?: Fault | undefined };
}

/** An event of a run, as plain data. */
export type RunEvent<Type extends keyof Fields = keyof Fields> = {
  [T in Type]: {
    /** The version of the event format. It changes only if a field is removed or changes its meaning. */
    readonly version: 1;
    readonly type: T;
    /** ISO 8601, in UTC. */
    readonly time: string;
  } & Fields[T];
}[Type];
