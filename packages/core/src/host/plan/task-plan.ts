import type { Host } from '../host.js';
import type { FileAccess } from './files/access.js';
import { UNKNOWN_CONTENT } from './files/content.js';
import type { HostPlan, PlannedKind, PlannedStates, SideEffects } from './host-plan.js';
import { newAuthorship } from './subjects.js';
import type { TaskFindings } from './task-findings.js';

/** A module's `host.plan`. */
export class TaskPlan implements HostPlan {
  constructor(
    private readonly real: Host,
    private readonly findings: TaskFindings,
    private readonly fileAccess: () => Promise<FileAccess>,
    private readonly isManaging: boolean,
  ) {}

  find<Kind extends PlannedKind>(kind: Kind, name: string): PlannedStates[Kind] | null | undefined {
    const { findings } = this;
    const subjects = findings.machine.subjectsFor(kind);
    findings.noteUnknown(subjects.doubtOf(kind, name));
    if (kind === 'setting' && findings.identity.isHidden) findings.machine.hiddenSettings.add(name);
    const subject = subjects.of(kind).get(name);
    if (subject === undefined) return undefined;
    findings.noteReadOfPlan();
    if (this.isManaging) subject.authorship.hosts.add(findings.identity.host);
    return subject.after;
  }

  all<Kind extends PlannedKind>(kind: Kind): ReadonlyMap<string, PlannedStates[Kind] | null> {
    const subjects = this.findings.machine.subjectsFor(kind).of(kind);
    if (subjects.size > 0) this.findings.noteReadOfPlan();
    return new Map(Array.from(subjects, ([name, { after }]) => [name, after]));
  }

  originals<Kind extends PlannedKind>(kind: Kind): ReadonlyMap<string, PlannedStates[Kind] | null> {
    return new Map(
      Array.from(this.findings.machine.subjectsFor(kind).of(kind), ([name, { before }]) => [name, before]),
    );
  }

  isRemoved(path: string): boolean {
    const { files } = this.findings.machine;
    return files.touched.has(path) && files.nodeAt(path) === undefined;
  }

  record<Kind extends PlannedKind>(
    kind: Kind,
    name: string,
    before: PlannedStates[Kind] | null,
    after: PlannedStates[Kind] | null,
  ): void {
    const { findings } = this;
    findings.identity.beforeFinding?.();
    const subjects = findings.machine.subjectsFor(kind).of(kind);
    const subject = subjects.get(name) ?? { before, after, authorship: newAuthorship() };
    subjects.set(name, Object.assign(subject, { after }));
    findings.sign(subject.authorship);
    findings.changedSubjects.push([kind, name]);
  }

  async altersAny(paths: readonly string[]): Promise<boolean> {
    const { files, unseen } = this.findings.machine;
    if (paths.some((path) => unseen.mayRewrite(path))) return true;
    if (files.touched.size === 0) return false;
    const places = await files.locate(await this.fileAccess(), paths, true);
    return places.some(
      ({ node, isPlanned, doubt }, at) => isPlanned && (doubt || node?.content || node?.real?.path !== paths[at]),
    );
  }

  noteAbsent(kind: PlannedKind, name: string): void {
    const { subjects, unseen, servers } = this.findings.machine;
    const waitsOn = servers.lastUnseenWrite;
    if (kind === 'object') this.findings.noteUnknown(waitsOn && { waitsOn, reason: `That task may add ${name}.` });
    else if (!subjects.of(kind).has(name)) this.findings.noteUnknown(unseen.mayAdd(kind, name));
  }

  noteDependsOnAll(kinds: readonly PlannedKind[], reason: string): void {
    for (const kind of kinds) {
      const name = [...this.findings.machine.subjectsFor(kind).of(kind).keys()].at(-1);
      if (name !== undefined) this.noteUnknown(reason, { kind, name });
    }
  }

  noteSideEffects(effects: SideEffects): void {
    this.findings.identity.beforeFinding?.();
    this.findings.sideEffects.push(effects);
  }

  noteDependsOnPaths(paths: readonly string[]): boolean {
    const cause = this.findings.machine.plannedChangeIn(paths, '');
    this.findings.noteUnknown(cause);
    return cause !== undefined;
  }

  noteUseOfServer(): void {
    Object.assign(this.findings, { usesServer: true, readsHost: true });
  }

  hostForServer(): Host {
    this.noteUseOfServer();
    return this.real;
  }

  async readLogin<T>(read: () => Promise<T>): Promise<T> {
    this.findings.isReadingLogin = true;
    try {
      return await read();
    } finally {
      this.findings.isReadingLogin = false;
    }
  }

  noteUnknown(reason: string, after?: { readonly kind: PlannedKind; readonly name: string }): void {
    const tasks =
      after && this.findings.machine.subjectsFor(after.kind).of(after.kind).get(after.name)?.authorship.tasks;
    const waitsOn = [...(tasks ?? [])].findLast((task) => task !== this.findings.identity.task);
    this.findings.noteUnknown({ waitsOn, reason });
  }

  noteSureChange(kind: PlannedKind, name: string): boolean {
    const { findings } = this;
    const { unknown } = findings;
    if (unknown === undefined) return false;
    findings.machine.subjectsFor(kind).makeUnknown(kind, name, unknown);
    findings.noteUnknownResult(unknown.reason, undefined, unknown.waitsOn);
    findings.mayFail ??= unknown;
    findings.unknown = undefined;
    return true;
  }

  noteUnknownResult(reason: string, keys?: readonly string[]): void {
    this.findings.noteUnknownResult(reason, keys);
  }

  async noteUnknownContent(path: string): Promise<void> {
    const { machine, identity } = this.findings;
    const { node } = await machine.files.place(await this.fileAccess(), path, true);
    if (node === undefined) throw new RangeError(`${path} must be planned before its content can be unknown.`);
    node.content = UNKNOWN_CONTENT;
    node.doubt = { cause: { waitsOn: identity.task, reason: `That task writes ${path}.` }, isOfExistence: false };
  }

  noteCommand(): void {
    this.findings.noteUnknownResult('A plan does not run commands, so their output is not known.');
    this.findings.runsCommand = true;
  }

  noteEveryRun(reason: string): void {
    this.findings.noteUnknown({ waitsOn: undefined, reason });
    this.findings.runsEveryTime = true;
  }

  noteMayFail(reason: string): void {
    this.findings.noteMayFail(reason);
  }

  noteAssumption(sentence: string): void {
    this.findings.noteAssumption(sentence);
  }
}
