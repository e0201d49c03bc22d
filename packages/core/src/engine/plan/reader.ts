import { resolve } from 'node:path';
import type { PlannedMachine } from '../../host/index.js';
import type { PlanReader } from '../../template/index.js';
import {
  type Basis,
  joinBases,
  NO_BASIS,
  type PlannedTask,
  type UnknownCause,
  UnknownValueError,
} from '../../values/index.js';

/** A value, or why only a run can give it. */
export type Evaluated<T> =
  { readonly value: T; readonly unknown?: undefined } | { readonly value?: undefined; readonly unknown: UnknownCause };

/** Hears what one job's templates read. */
export class Reader implements PlanReader {
  /** The current item has `check_mode: false`, and `--check` would have reached it too. */
  isMarkedToRun = false;
  /** The reasons that it gives may name the task's arguments, which `no_log` hides. */
  hidesReasons = false;
  /** The first unknown value that the current item has met, outside `evaluate`. */
  firstUnknown: UnknownCause | undefined;
  /** The last one that the job has met, which may be in the terms of its loop. */
  lastUnknown: UnknownCause | undefined;

  constructor(
    private readonly task: PlannedTask,
    private readonly controller: PlannedMachine,
    /** What everything that the job has read so far rests on. */
    public basis: Basis,
  ) {}

  get mayRunCommands(): boolean {
    return this.isMarkedToRun && !this.basis.differsFromCheckMode;
  }

  onUnknown(cause: UnknownCause): void {
    this.lastUnknown = this.attribute(cause);
    this.firstUnknown ??= this.lastUnknown;
  }

  /** A template can only see the controller's real files. For a glob, the directory above it counts. */
  onControllerPath(path: string): void {
    this.onAssumed({ ...NO_BASIS, assumes: this.controller.unseen.assumedTasks });
    this.onTemplateFile(path);
  }

  /** A template's source is the project's own, so no command is taken to change it, and an error in it is sure. */
  onTemplateFile(path: string): void {
    const { controller } = this;
    const cause = controller.lastTask && controller.plannedContentAt(resolve(path.replace(/[^/]*[*?[].*/s, '')));
    if (cause !== undefined) this.#refuse(cause);
  }

  onServerRead(): void {
    const { subjects, lastUnseenWrite } = this.controller.servers;
    const written = [...subjects.of('object').values()].at(-1)?.authorship.tasks;
    const waitsOn = lastUnseenWrite ?? [...(written ?? [])].at(-1);
    this.onAssumed({ ...NO_BASIS, assumes: this.controller.unseen.assumedTasks, readsHost: true });
    if (waitsOn !== undefined) this.#refuse({ waitsOn, reason: 'A lookup reads a cluster, which that task changes.' });
  }

  onAssumed(basis: Basis): void {
    this.basis = joinBases(this.basis, basis);
  }

  /** Gives a cause that waits on no other task this one. */
  attribute(cause: UnknownCause): UnknownCause {
    return {
      waitsOn: cause.waitsOn ?? this.task,
      reason: this.hidesReasons ? 'The details are hidden by no_log.' : cause.reason,
    };
  }

  async evaluate<T>(work: () => Promise<T>): Promise<Evaluated<T>> {
    const earlier = this.#takeUnknown();
    const ended = await work().then(
      (value) => ({ value }),
      (error: unknown) => ({ error }),
    );
    const unknown = this.#takeUnknown();
    this.firstUnknown = earlier;
    if (unknown !== undefined) return { unknown };
    if ('error' in ended) throw ended.error;
    return ended;
  }

  #refuse(cause: UnknownCause): never {
    this.onUnknown(cause);
    throw new UnknownValueError(cause);
  }

  #takeUnknown(): UnknownCause | undefined {
    const { firstUnknown } = this;
    this.firstUnknown = undefined;
    return firstUnknown;
  }
}
