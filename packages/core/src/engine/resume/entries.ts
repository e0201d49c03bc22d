// What a journal holds. This is a stored format: whatever a release has written, every later one must read.
// A position counts a host's `ended` entries from 0. The fields marked as format 2 are absent from format 1.
import type { Status } from '../../events/index.js';
import type { Wire } from '../../values/index.js';

/** A task as it was written. */
export interface StepName {
  /** A digest of its text, its role and its play. */
  readonly id: string;
  /** For messages, as in `'Install' (site.yml:4)`. */
  readonly label: string;
}

/** What later tasks could see of an outcome. Format 1 without a key has `undefined` on the wire in place of a secret. */
export interface StoredOutcome {
  readonly status: Status;
  readonly isChanged: boolean;
  readonly isIgnored: boolean;
  readonly notify: readonly string[];
  readonly effects: readonly { readonly effect: Wire; readonly delegate?: string | undefined }[];
  readonly result?: Wire | undefined;
  readonly registered?: Wire | undefined;
  readonly inclusions?: Wire | undefined;
}

/** A digest of each thing that a task read on the controller, by its kind and name, as in `file /srv/app.j2`. */
export type Inputs = Readonly<Record<string, string>>;

interface OfStep {
  readonly host: string;
  readonly step: StepName;
}

/** A module is about to run. `item` tells the items of a loop apart. */
export interface Begun extends OfStep {
  readonly kind: 'begun';
  readonly item: string;
  readonly notify: readonly string[];
}

/** An item has succeeded, in a task that may not reach its end. */
export interface ItemDone extends OfStep {
  readonly kind: 'item';
  readonly item: string;
  readonly outcome: StoredOutcome;
  /** Format 2: those that no earlier item of the task has listed. */
  readonly inputs?: Inputs | undefined;
}

/** A module has ended, and must run again if its task does not finish. `notify` is what it owes, having changed something. */
export interface Tried {
  readonly kind: 'tried';
  readonly host: string;
  readonly item: string;
  readonly notify: readonly string[];
}

export interface Ended extends OfStep {
  readonly kind: 'ended';
  readonly outcome: StoredOutcome;
  /** Only format 1 has `rethrown`, for a `fail` that passes on the failure that was last `rescued`. */
  readonly failure?: 'rescued' | 'fatal' | 'rethrown' | undefined;
  /** Of a `run_once` handler: the hosts whose notifications it answered. */
  readonly answered?: readonly string[] | undefined;
  /** Format 2, as are all the fields below. */
  readonly inputs?: Inputs | undefined;
  /** The variables that it registered or set. */
  readonly sets?: readonly string[] | undefined;
  readonly isControllerOnly?: true | undefined;
  readonly isHandler?: true | undefined;
  /** One host ran it for all, as under `run_once`. */
  readonly isShared?: true | undefined;
  /** Inside a block with `rescue` or `always`: the position at which the outermost such block began. */
  readonly blockStart?: number | undefined;
  /** Inside a `rescue`: the position of the failure that led there. */
  readonly rescuedAt?: number | undefined;
}

/** Format 2. A `poll: 0` job that runs on the controller, and so dies with it, has started or ended. */
export interface BackgroundJob extends OfStep {
  readonly kind: 'background';
  readonly id: string;
  readonly state: 'started' | 'ended';
  readonly position: number;
}

/** Handlers that work which did not finish may have made necessary. */
export interface Owed {
  readonly kind: 'owed';
  readonly host: string;
  readonly notify: readonly string[];
}

/** The host has left the run, by its own failure or another's; or `clear_host_errors` has brought it back. */
export interface Mark {
  readonly kind: 'stopped' | 'cleared';
  readonly host: string;
}

export type JournalEntry = Begun | ItemDone | Tried | Ended | BackgroundJob | Owed | Mark;

/** Entries that set the same variables, or are of the same task, are alike, and are stored as differences. */
export function seriesOf(entry: JournalEntry): string | undefined {
  if (entry.kind !== 'ended' && entry.kind !== 'item') return undefined;
  return `${entry.host} ${(entry.kind === 'ended' && entry.sets?.join()) || entry.step.id}`;
}
