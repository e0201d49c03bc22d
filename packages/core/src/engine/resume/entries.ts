// The entries of a journal. This is a stored format: every later release must read what an earlier one wrote. A
// position counts a host's `ended` entries from 0. Fields marked as format 2 are absent from format 1.
import type { Status } from '../../events/index.js';
import type { EncodedValue } from '../../values/index.js';

/** Identifies a task by how it was written. */
export interface StepName {
  /** A digest of its text, its role and its play. */
  readonly id: string;
  /** For messages, as in `'Install' (site.yml:4)`. */
  readonly label: string;
}

/** The parts of an outcome that later tasks can see. Format 1 without a key stores `undefined` in place of a secret. */
export interface StoredOutcome {
  readonly status: Status;
  readonly isChanged: boolean;
  readonly isIgnored: boolean;
  readonly notify: readonly string[];
  readonly effects: readonly { readonly effect: EncodedValue; readonly delegate?: string | undefined }[];
  readonly result?: EncodedValue | undefined;
  readonly registered?: EncodedValue | undefined;
  readonly inclusions?: EncodedValue | undefined;
}

/** A digest of each thing that a task read on the controller, by its kind and name, as in `file /srv/app.j2`. */
export type Inputs = Readonly<Record<string, string>>;

interface StepEntry {
  readonly host: string;
  readonly step: StepName;
}

/** A module is about to run. `item` tells the items of a loop apart. */
export interface BegunEntry extends StepEntry {
  readonly kind: 'begun';
  readonly item: string;
  readonly notify: readonly string[];
}

/** An item has succeeded, in a task that may not reach its end. */
export interface ItemEntry extends StepEntry {
  readonly kind: 'item';
  readonly item: string;
  readonly outcome: StoredOutcome;
  /** Format 2: the inputs that no earlier item of the task has listed. */
  readonly inputs?: Inputs | undefined;
}

/**
 * A module has ended, and must run again if its task does not finish. `notify` lists the handlers that its change calls
 * for.
 */
export interface TriedEntry {
  readonly kind: 'tried';
  readonly host: string;
  readonly item: string;
  readonly notify: readonly string[];
}

export interface EndedEntry extends StepEntry {
  readonly kind: 'ended';
  readonly outcome: StoredOutcome;
  /** Only format 1 has `rethrown`: a `fail` task that raises the last `rescued` failure again. */
  readonly failure?: 'rescued' | 'fatal' | 'rethrown' | undefined;
  /** For a `run_once` handler: the hosts on whose behalf it ran. */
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

/** Format 2. The start or end of a `poll: 0` job that runs on the controller, and so dies with it. */
export interface BackgroundEntry extends StepEntry {
  readonly kind: 'background';
  readonly id: string;
  readonly state: 'started' | 'ended';
  readonly position: number;
}

/** Handlers to notify on resume, because unfinished work may have changed the host. */
export interface PendingHandlersEntry {
  readonly kind: 'owed';
  readonly host: string;
  readonly notify: readonly string[];
}

/** The host has left the run, or `clear_host_errors` has brought it back. */
export interface HostEntry {
  readonly kind: 'stopped' | 'cleared';
  readonly host: string;
}

export type JournalEntry =
  BegunEntry | ItemEntry | TriedEntry | EndedEntry | BackgroundEntry | PendingHandlersEntry | HostEntry;

/**
 * Names a series of similar entries, which are stored as differences: those that set the same variables, or are of the
 * same task.
 */
export function seriesOf(entry: JournalEntry): string | undefined {
  if (entry.kind !== 'ended' && entry.kind !== 'item') return undefined;
  return `${entry.host} ${(entry.kind === 'ended' && entry.sets?.join()) || entry.step.id}`;
}
