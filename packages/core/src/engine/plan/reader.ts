import type { PlanReader } from '../../template/index.js';
import { type Basis, joinBases, type PlannedTask, type UnknownCause } from '../../values/index.js';

/** A value, or why only a run can give it. */
export type Evaluated<T> =
  { readonly value: T; readonly unknown?: undefined } | { readonly value?: undefined; readonly unknown: UnknownCause };

/** Hears what one job's templates read. */
export class Reader implements PlanReader {
  mayRunCommands = false;
  /** The first unknown value that the current item has met, outside `evaluate`. */
  met: UnknownCause | undefined;
  /** The last one that the job has met, which may be in the terms of its loop. */
  lastMet: UnknownCause | undefined;

  constructor(
    private readonly task: PlannedTask,
    /** What everything that the job has read so far rests on. */
    public basis: Basis,
  ) {}

  onUnknown(cause: UnknownCause): void {
    this.lastMet = this.named(cause);
    this.met ??= this.lastMet;
  }

  onAssumed(basis: Basis): void {
    this.basis = joinBases(this.basis, basis);
  }

  /** Gives a cause that waits on no other task this one. */
  named(cause: UnknownCause): UnknownCause {
    return cause.waitsOn === undefined ? { ...cause, waitsOn: this.task } : cause;
  }

  async evaluate<T>(work: () => Promise<T>): Promise<Evaluated<T>> {
    const earlier = this.#takeMet();
    const ended = await work().then(
      (value) => ({ value }),
      (error: unknown) => ({ error }),
    );
    const unknown = this.#takeMet();
    this.met = earlier;
    if (unknown !== undefined) return { unknown };
    if ('error' in ended) throw ended.error;
    return ended;
  }

  #takeMet(): UnknownCause | undefined {
    const { met } = this;
    this.met = undefined;
    return met;
  }
}
