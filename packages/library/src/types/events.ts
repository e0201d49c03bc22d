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
    /** False under the strategies `free` and `host_pinned`, where each host goes at its own pace. */
    readonly isLockstep: boolean;
    readonly position?: Position | undefined;
  };
  'task-start': {
    readonly task: Task;
    readonly hosts: readonly string[];
    /** The share of the whole run that lies before this task, from 0 to 1. A dynamic include counts as one task. */
    readonly progress: number;
  };
  /** The host has a fork, and begins the task. Until then it waits its turn. */
  'host-start': OnHost;
  /** Whole lines, as the program prints them, each with its newline. A line that stays unfinished comes as it is. */
  output: OnHost & { readonly stream: 'stdout' | 'stderr'; readonly text: string };
  /** A large file on its way. `totalBytes` is left out where the size is not known. */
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
  /** `target` is a file's path, or a role's name. An include that succeeds has this in place of a `task-result`. */
  included: { readonly task: Task; readonly target: string; readonly hosts: readonly string[] };
  warning: { readonly message: string; readonly isDeprecation: boolean; readonly position?: Position | undefined };
  /** A run goes on from its journal. `finished` steps are not run or told of again; `next` has each host's first unfinished task. */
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
  /** Always the last. `fault` is the error that ended the run, if one did. */
  'run-end': { readonly exitCode: number; readonly durationMs: number; readonly fault?: Fault | undefined };
}

/** All that a run tells the outside, as plain data. */
export type RunEvent<Type extends keyof Fields = keyof Fields> = {
  [T in Type]: {
    /** Of the format. It changes only if a field is removed or changes its meaning. */
    readonly version: 1;
    readonly type: T;
    /** ISO 8601, in UTC. */
    readonly time: string;
  } & Fields[T];
}[Type];
