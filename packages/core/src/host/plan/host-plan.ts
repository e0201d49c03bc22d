import type { Dict } from '../../values/index.js';
import type { Host } from '../host.js';

/** What a plan keeps of each kind of thing that is not a file. */
export interface PlannedStates {
  /** The version is empty if it is not known. */
  readonly package: { readonly version: string };
  readonly service: {
    readonly isRunning: boolean;
    readonly enabled: boolean;
    readonly masked: boolean;
    readonly renewal?: 'restart' | 'reload' | undefined;
  };
  readonly user: {
    readonly uid: number;
    readonly gid: number;
    readonly comment: string;
    readonly home: string;
    readonly shell: string;
    /** The fields of /etc/shadow, if they were read. An empty number is -1. The report never shows the hash. */
    readonly shadow:
      | {
          readonly hash: string;
          readonly min: number;
          readonly max: number;
          readonly warn: number;
          readonly inactive: number;
          readonly expires: number;
        }
      | undefined;
  };
  readonly group: { readonly gid: number; readonly members: readonly string[] };
  /** Any other state, under a name that the report shows, such as `crontab of root`, unless it `isUnlisted`. */
  readonly setting: { readonly text: string; readonly isSecret?: boolean; readonly isUnlisted?: boolean };
  /** An object on a server, such as a Kubernetes API. All machines share these, so its name must include the server. */
  readonly object: {
    /** What the report calls it, and the server. */
    readonly label: string;
    readonly server: string;
    /** For the module's own use. The report never shows it. */
    readonly content: Dict;
    /** Equal for two requests that leave the same object. */
    readonly request?: string | undefined;
    /** The fields that a task keeps out of the diff. */
    readonly hidden?: readonly string[];
    /** The text of what differs from the server's object, without secrets. */
    readonly diff?: { readonly before: string; readonly after: string } | undefined;
    /** A task that could not be judged writes it too. */
    readonly isUnknown?: boolean;
  };
}

export type PlannedKind = keyof PlannedStates;

/** What a task may do beyond the changes that it records. */
export interface SideEffects {
  /** At or below these paths, it may create files. */
  readonly creates?: readonly string[];
  /** What is at or below these paths is unknown afterwards, even if it exists now. One that ends in a slash is itself left alone. */
  readonly rewrites?: readonly string[];
  /** It may add an account, a service or a package whose name is part of this text. */
  readonly mentions?: string;
  /** It may change anything, as a command or a package's script can. Later answers then name it as an assumption. */
  readonly mayChangeAnything?: boolean;
}

/**
 * A task's view of the plan for its host. A module with the trait `plans` finds it as `host.plan`. Its `host.files`
 * already reads and writes the plan, so only other state needs these calls.
 */
export interface HostPlan {
  /** The planned state: null if it will be absent, and undefined if the real host's state still holds. */
  find<Kind extends PlannedKind>(kind: Kind, name: string): PlannedStates[Kind] | null | undefined;
  /** All planned states of a kind. Unlike `find`, it does not make the answer unknown if one of them is. */
  all<Kind extends PlannedKind>(kind: Kind): ReadonlyMap<string, PlannedStates[Kind] | null>;
  /** Whether the run will have removed this real file. It reads nothing from the host, and follows no link. */
  isRemoved(path: string): boolean;
  /** Like `all`, with the state that each has before the run. */
  originals<Kind extends PlannedKind>(kind: Kind): ReadonlyMap<string, PlannedStates[Kind] | null>;
  /** Records a change in place of making it. Null stands for absent. */
  record<Kind extends PlannedKind>(
    kind: Kind,
    name: string,
    before: PlannedStates[Kind] | null,
    after: PlannedStates[Kind] | null,
  ): void;
  /**
   * Whether one of the paths may have other content than on the real host, or differ in whether it exists. If not, what
   * a script has read of them holds. It costs no round trip while no file is planned.
   */
  altersAny(paths: readonly string[]): Promise<boolean>;
  /** Says that the answer rests on this being absent. If an earlier task may add it, the answer becomes unknown. */
  noteAbsent(kind: PlannedKind, name: string): void;
  /** Makes the answer unknown if anything of these kinds is planned. */
  noteDependsOnAll(kinds: readonly PlannedKind[], reason: string): void;
  /** For a program that reads these paths on the real host: makes the answer unknown if one is planned. Returns whether. */
  noteDependsOnPaths(paths: readonly string[]): boolean;
  noteSideEffects(effects: SideEffects): void;
  /** Makes a failure of the task unknown after a change on any machine, which may be the server's. */
  noteUseOfServer(): void;
  /** Like `noteUseOfServer`, and returns the real host, for requests that write nothing to the server. */
  hostForServer(): Host;
  /** Reads the files of a login. `no_log` does not pass through them from one task to another, as through a source. */
  readLogin<T>(read: () => Promise<T>): Promise<T>;
  /** Makes the answer unknown. It waits on the task that last recorded the subject `after`, or else on this task. */
  noteUnknown(reason: string, after?: { readonly kind: PlannedKind; readonly name: string }): void;
  /**
   * For a task that changes its subject in any state, as a restart does. An answer that was unknown so far no longer
   * is, but later tasks find the subject unknown. Returns whether it was.
   */
  noteSureChange(kind: PlannedKind, name: string): boolean;
  /** Says that `changed` is right, but that these keys of the result, or all others, are known only in a run. */
  noteUnknownResult(reason: string, keys?: readonly string[]): void;
  /** Says that the file which the task has just planned exists, with content that is known only in a run. */
  noteUnknownContent(path: string): Promise<void>;
  /** Says that the task would run a command, whose output is unknown. */
  noteCommand(): void;
  /** Makes the answer unknown in a way that is no sign of drift, because every run does this work. */
  noteEveryRun(reason: string): void;
  /** Makes the answer unknown if the task is written to survive a failure, as with `ignore_errors` or a `rescue`. */
  noteMayFail(reason: string): void;
  /** Like `noteMayFail`, and adds the sentence to the report as a condition of the answer. */
  noteAssumption(sentence: string): void;
}
