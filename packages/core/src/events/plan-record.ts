import type { PlannedTask, Value } from '../values/index.js';
import type { Fault } from './events.js';

/** All that `--plan` has found. `no_log` is applied, but the run's secrets are not masked yet. */
export interface PlanRecord {
  /** Each host that a task ran for or was delegated to, in the order of their first tasks. */
  readonly hosts: readonly HostRecord[];
}

export interface HostRecord {
  readonly name: string;
  /** Why the host could not be reached. Its later tasks have no answer. */
  readonly unreachable: Fault | undefined;
  /** In order. A loop has one answer. */
  readonly answers: readonly TaskAnswer[];
  /** The net changes. Those of a delegated task belong to the delegate. */
  readonly changes: readonly PlannedChange[];
}

export type { PlannedTask };

export interface TaskAnswer {
  readonly task: PlannedTask;
  /** `error` means that the task is sure to fail, and that nothing ignores or rescues the failure. */
  readonly answer: 'change' | 'no-change' | 'unknown' | 'error';
  /** For `unknown`: the task that must run before the answer is known, which may be this one. */
  readonly waitsOn: PlannedTask | undefined;
  /** For `unknown`: what is not known, as a sentence. */
  readonly reason: string | undefined;
  /** For `error`. */
  readonly fault: Fault | undefined;
  /** The earlier commands and packages that must leave the task's subject alone for the answer to hold. */
  readonly assumes: readonly PlannedTask[];
  /** Other conditions of the answer, as sentences, such as that `validate` did not run. */
  readonly notes: readonly string[];
  /** An `unknown` that is no sign of drift: a command that runs every time, or a handler that only such a one notifies. */
  readonly runsEveryTime: boolean;
  /** An `unknown` that is no sign of drift either: a task such as `assert`, which may fail but changes nothing. */
  readonly onlyChecks: boolean;
  /** It has `check_mode: false`, and did run. */
  readonly didRun: boolean;
  /** It ran in check mode against the real host, which lacks the changes that were planned before it. */
  readonly mayDependOnPlan: boolean;
}

export interface PlannedChange {
  /**
   * A `setting` is state outside files, such as a crontab. An `object` is one of Kubernetes. A `task` is a command, or a
   * module that only has check mode.
   */
  readonly kind: 'file' | 'package' | 'service' | 'user' | 'group' | 'setting' | 'object' | 'task';
  /** A path, or a name. For a `task`, its title. */
  readonly name: string;
  readonly action: 'create' | 'update' | 'remove' | 'restart' | 'reload' | 'run';
  /** The attributes that differ, such as `mode` or `version`. A side is undefined where the subject does not exist. */
  readonly fields: readonly { readonly name: string; readonly before?: string; readonly after?: string }[];
  /** A change of content, or the module's own diff, in the form of a result's `diff`. */
  readonly diff: Value | undefined;
  /**
   * Why changed content has no diff. `hidden` is for `no_log` and `diff: false`, and `private` for a file that only its
   * owner can read.
   */
  readonly diffOmitted: 'too-large' | 'binary' | 'hidden' | 'private' | 'unknown' | undefined;
  /** The SHA-1 of a file's new content, unless that is hidden, private or unknown. */
  readonly checksum: string | undefined;
  /** False if a task that makes the change has the answer `unknown`. */
  readonly isCertain: boolean;
  readonly tasks: readonly PlannedTask[];
}
