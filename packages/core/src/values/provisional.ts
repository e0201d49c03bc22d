// The variables that `--plan` stores where it has not run the task that sets them. They are templates, so that
// everything which passes variables around leaves them alone until they are read.
import { type Location, TsibleError } from '../errors/index.js';
import { type Raw, Template } from './raw.js';

/** One start of a task. All of its hosts share the object, and `id` is that of its events. */
export interface PlannedTask {
  readonly id: number;
  readonly title: string;
  readonly action: string;
  readonly isHandler: boolean;
  readonly location: Location | undefined;
}

export interface UnknownCause {
  /** The task that must run first. Undefined stands for the task that meets the unknown value. */
  readonly waitsOn: PlannedTask | undefined;
  /** A sentence for the report. */
  readonly reason: string;
}

/** What a known value rests on. */
export interface Basis {
  /** The commands and packages that must have left alone what was read. */
  readonly assumes: readonly PlannedTask[];
  /** It comes from the state of a host, and not only from the project and the gathered facts. */
  readonly readsHost: boolean;
  /** It may be another under `--check`. A `check_mode: false` task that reads such a value is not run. */
  readonly differsFromCheckMode: boolean;
  /** It comes from `ansible_check_mode`. */
  readonly readsCheckMode: boolean;
}

export const NO_BASIS: Basis = { assumes: [], readsHost: false, differsFromCheckMode: false, readsCheckMode: false };

/** A value that only a run can give. Reading it throws. */
export class Unknown extends Template {
  constructor(
    readonly cause: UnknownCause,
    /** For a dict, the keys that are known all the same. An undefined value means that the key is absent. */
    readonly known?: ReadonlyMap<string, Raw | undefined>,
  ) {
    super('(known only in a run)');
  }
}

/** A known value. Reading it passes its basis on to the task that reads. */
export class Assumed extends Template {
  constructor(
    readonly value: Raw,
    readonly basis: Basis,
  ) {
    super('(planned)');
  }
}

export const UNKNOWN_CODE = 'known-only-in-run';

export class UnknownValueError extends TsibleError {
  constructor(readonly unknown: UnknownCause) {
    super(UNKNOWN_CODE, unknown.reason);
  }
}

/** Lists of assumptions are long and mostly equal, so an existing one is reused where it can be. */
export function joinBases(one: Basis, other: Basis): Basis {
  const [longer, shorter] =
    one.assumes.length < other.assumes.length ? [other.assumes, one.assumes] : [one.assumes, other.assumes];
  const isPrefix = shorter.every((task, at) => longer[at] === task);
  return {
    assumes: isPrefix ? longer : [...new Set([...longer, ...shorter])],
    readsHost: one.readsHost || other.readsHost,
    differsFromCheckMode: one.differsFromCheckMode || other.differsFromCheckMode,
    readsCheckMode: one.readsCheckMode || other.readsCheckMode,
  };
}
