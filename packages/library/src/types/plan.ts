import type { Fault, Position } from './data.js';

/**
 * `fails`: a task is sure to fail. `changes`: some change is certain. `cannot-tell`: none is, but an answer is unknown,
 * a host is unreachable, or no host was planned. An unknown with `runsEveryTime` or `onlyChecks` never counts.
 */
export type Verdict = 'nothing-to-do' | 'changes' | 'cannot-tell' | 'fails';

/** What `--plan --output json` prints. Secrets are masked. Later releases may add fields and values. */
export interface Plan {
  /** The version of this format. */
  readonly version: 1;
  readonly verdict: Verdict;
  /** If so, the plan has only what was found until then, and every verdict is `cannot-tell`. */
  readonly isInterrupted: boolean;
  readonly counts: PlanCounts;
  /** The tasks that the rest refers to by `id`. */
  readonly tasks: readonly PlanTask[];
  /** In `groups`, this text stands for each host's own name. It is `<host>`, unless the plan has that text itself. */
  readonly placeholder: string;
  /** The largest comes first. */
  readonly groups: readonly PlanGroup[];
  /** Each host that a task ran for or was delegated to, with its exact values. */
  readonly hosts: Readonly<Record<string, PlanHost>>;
}

/** Sums over all hosts. */
export interface PlanCounts {
  /** By verdict. `unreachable` hosts are counted under their verdict too. */
  readonly hosts: Readonly<
    Record<'total' | 'nothingToDo' | 'changes' | 'cannotTell' | 'fails' | 'unreachable', number>
  >;
  /** The certain ones by action. `uncertain` leaves out those that come only from tasks that run every time. */
  readonly changes: Readonly<Record<PlanChange['action'] | 'uncertain', number>>;
  /** `unknown` leaves out `runsEveryTime`. */
  readonly answers: Readonly<Record<'change' | 'noChange' | 'unknown' | 'error' | 'runsEveryTime', number>>;
}

export interface PlanTask {
  /** As in the events. A task that runs again, such as for another batch, gets a new id. */
  readonly id: number;
  readonly name: string;
  readonly action: string;
  readonly isHandler: boolean;
  readonly position?: Position | undefined;
}

export interface PlanHost {
  readonly verdict: Verdict;
  /** Why the host could not be reached. Its later tasks have no answer. */
  readonly unreachable?: Fault | undefined;
  /** In order. A loop has one answer. */
  readonly answers: readonly PlanAnswer[];
  /** The net changes. Those of a delegated task belong to the delegate. */
  readonly changes: readonly PlanChange[];
}

export interface PlanAnswer {
  readonly task: number;
  /** `error` means that the task is sure to fail, and that nothing ignores or rescues the failure. */
  readonly answer: 'change' | 'no-change' | 'unknown' | 'error';
  /** For `unknown`: the task that must run before the answer is known, which may be this one. */
  readonly waitsOn?: number | undefined;
  /** For `unknown`: what is not known. */
  readonly reason?: string | undefined;
  /** For `error`. */
  readonly fault?: Fault | undefined;
  /** The earlier commands and packages that must leave the task's subject alone for the answer to hold. */
  readonly assumes?: readonly number[] | undefined;
  /** Other conditions of the answer. */
  readonly notes?: readonly string[] | undefined;
  /** An `unknown` that is no sign of drift: a command that runs every time, or a handler that only such a one notifies. */
  readonly runsEveryTime?: true | undefined;
  /** An `unknown` that is no sign of drift either: a task such as `assert`, which may fail but changes nothing. */
  readonly onlyChecks?: true | undefined;
  /** It has `check_mode: false`, and did run. */
  readonly didRun?: true | undefined;
  /** It ran in check mode against the real host, which lacks the changes that were planned before it. */
  readonly mayDependOnPlan?: true | undefined;
}

export interface PlanChange {
  /**
   * A `setting` is state outside files, such as a crontab. An `object` is one of Kubernetes. A `task` is a command, or a
   * module that only has check mode.
   */
  readonly kind: 'file' | 'package' | 'service' | 'user' | 'group' | 'setting' | 'object' | 'task';
  /** A path, or a name. */
  readonly name: string;
  readonly action: 'create' | 'update' | 'remove' | 'restart' | 'reload' | 'run';
  /** The attributes that differ, such as `mode`. A side is left out where the subject does not exist. */
  readonly fields: readonly { readonly name: string; readonly before?: string; readonly after?: string }[];
  /** A unified diff. */
  readonly diff?: string | undefined;
  /**
   * Why changed content has no diff. `hidden` is for `no_log` and `diff: false`, `private` for a file that only its
   * owner can read, and `masked` for a change to nothing but a secret.
   */
  readonly diffOmitted?: 'too-large' | 'binary' | 'hidden' | 'private' | 'unknown' | 'masked' | undefined;
  /** The SHA-1 of a file's new content. It is left out where that may hold a secret. */
  readonly checksum?: string | undefined;
  /** For content that is too large or binary: a number that is equal, within this plan, for equal contents. */
  readonly variant?: number | undefined;
  /** False if a task that makes the change has the answer `unknown`. */
  readonly isCertain: boolean;
  readonly tasks: readonly number[];
}

/**
 * Hosts with the same changes, handlers, unknowns and errors, apart from their own names. `changes` leaves out those
 * that come only from tasks that run every time.
 */
export interface PlanGroup extends PlanHost {
  readonly hosts: readonly string[];
  /** Without the plain `no-change`. An answer has `hosts` if it holds only for some of the group. */
  readonly answers: readonly (PlanAnswer & { readonly hosts?: readonly string[] | undefined })[];
}

export interface PlanResult {
  /** Whether `exitCode` is 0. */
  readonly ok: boolean;
  /** 0; 2 if a task is sure to fail, 4 if a host was unreachable, 99 if the plan was interrupted. */
  readonly exitCode: number;
  /** As `exitCode`, but in place of 0 it is 10 for the verdict `changes`, and 11 for `cannot-tell`. */
  readonly detailedExitCode: number;
  readonly isInterrupted: boolean;
  readonly durationMs: number;
  readonly plan: Plan;
  /** The report that `--plan` prints. It is made when it is first read, as `markdown` is. */
  readonly text: string;
  /** The report as a comment for a pull request. */
  readonly markdown: string;
}
