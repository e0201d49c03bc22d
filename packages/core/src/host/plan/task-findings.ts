import type { PlannedTask, UnknownCause } from '../../values/index.js';
import type { FileNode, Removed } from './files/node.js';
import type { PlannedKind, SideEffects } from './host-plan.js';
import type { PlannedMachine } from './machine.js';
import type { Authorship } from './subjects.js';

export interface TaskIdentity {
  readonly task: PlannedTask;
  /** The inventory's name for the host that the task acts on. */
  readonly host: string;
  /** The task has `no_log` or `diff: false`. */
  readonly isHidden: boolean;
  /** Under `no_log`, the text of the loop's item, which the report must not repeat. Undefined without `no_log`. */
  readonly secretWords?: readonly string[] | undefined;
  /** Called before any finding. It throws for a loop item that is read ahead, which then waits for its turn. */
  readonly beforeFinding?: (() => void) | undefined;
}

/** What one call of a module has learnt of the plan, and done to it. */
export class TaskFindings {
  /** Why it is not known whether the module changes anything. */
  unknown: UnknownCause | undefined;
  /** Without `keys`, nothing but `changed` is known. */
  unknownResult: { readonly cause: UnknownCause; readonly keys: readonly string[] | undefined } | undefined;
  readsHost = false;
  /** It met something that the real host does not have yet. */
  readsPlan = false;
  readsContent = false;
  runsCommand = false;
  usesServer = false;
  isReadingLogin = false;
  runsEveryTime = false;
  /** The condition under which the module fails, where the plan could not check it. */
  mayFail: UnknownCause | undefined;
  readonly notes = new Set<string>();
  readonly sideEffects: SideEffects[] = [];
  /** The missing paths that unseen work may create. A whole file that the task writes there is a change either way. */
  readonly mayExist = new Map<string, { readonly cause: UnknownCause; readonly isCompared: boolean }>();
  /** For each entry that it changed, whether it made or removed it. */
  readonly changedFiles = new Map<FileNode | Removed, boolean>();
  readonly changedSubjects: (readonly [PlannedKind, string])[] = [];
  #readsHidden = false;
  readonly #authored = new Set<Authorship>();

  constructor(
    readonly machine: PlannedMachine,
    readonly identity: TaskIdentity,
  ) {}

  get hasRecorded(): boolean {
    return this.#authored.size > 0;
  }

  get cause(): UnknownCause | undefined {
    return this.unknown ?? this.mayExist.values().next().value?.cause;
  }

  noteUnknown(cause: UnknownCause | undefined): void {
    if (cause === undefined) return;
    this.identity.beforeFinding?.();
    this.unknown ??= cause;
  }

  noteUnknownResult(reason: string, keys?: readonly string[], waitsOn?: PlannedTask): void {
    this.identity.beforeFinding?.();
    const earlier = this.unknownResult;
    const joined = keys && (earlier === undefined ? keys : earlier.keys && [...earlier.keys, ...keys]);
    this.unknownResult = { cause: earlier?.cause ?? { waitsOn, reason }, keys: joined };
  }

  noteAssumption(sentence: string): void {
    this.noteMayFail(sentence);
    this.notes.add(sentence);
  }

  noteMayFail(reason: string): void {
    this.identity.beforeFinding?.();
    this.mayFail ??= { waitsOn: undefined, reason: `The playbook expects that it may fail. ${reason}` };
  }

  noteReadOfPlan(): void {
    this.identity.beforeFinding?.();
    this.readsPlan = true;
  }

  /** A file that a hidden task manages has no diff, and neither has one that is made from it. */
  noteUseOfFile(path: string): void {
    const { hiddenFiles, files } = this.machine;
    if (this.isReadingLogin) return;
    if (this.identity.isHidden) hiddenFiles.add(path);
    else this.#readsHidden ||= hiddenFiles.has(path) || (files.touched.get(path)?.authorship.isHidden ?? false);
  }

  sign(authorship: Authorship): void {
    authorship.tasks.add(this.identity.task);
    authorship.hosts.add(this.identity.host);
    authorship.isHidden ||= this.identity.isHidden || this.#readsHidden;
    const { secretWords } = this.identity;
    if (secretWords !== undefined && !this.#authored.has(authorship))
      authorship.secretWords = [...(authorship.secretWords ?? []), ...secretWords];
    this.#authored.add(authorship);
  }

  /** Its changes are listed as possible, and not as certain. */
  markUncertain(): void {
    for (const authorship of this.#authored) authorship.isCertain = false;
  }

  /**
   * Makes what the task changed unknown to later tasks. If the task is sure to run, then what it makes exists
   * afterwards, what it removes is gone, and a file that it writes whole has that content.
   */
  markUnknown(cause: UnknownCause, { mayNotRun }: { readonly mayNotRun: boolean }): void {
    this.markUncertain();
    for (const [entry, isMadeOrRemoved] of this.changedFiles) {
      const isWritten = isMadeOrRemoved && 'content' in entry && Boolean(entry.content?.size);
      const isSure = !mayNotRun && (entry.stat === undefined || (isWritten && !this.readsContent));
      if (isSure) continue;
      entry.doubt = { cause, isOfExistence: (mayNotRun && isMadeOrRemoved) || (entry.doubt?.isOfExistence ?? false) };
      entry.since = 0;
    }
    for (const [kind, name] of this.changedSubjects) this.machine.subjectsFor(kind).makeUnknown(kind, name, cause);
  }
}
