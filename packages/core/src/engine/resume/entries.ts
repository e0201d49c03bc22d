// What a journal holds. This is a stored format: whatever a release has written, every later one must read.
import type { Status } from '../../events/index.js';
import type { Wire } from '../../values/index.js';

/** A task as it was written. */
export interface StepName {
  /** A digest of its text, its role and its play. */
  readonly id: string;
  /** For messages, as in `'Install' (site.yml:4)`. */
  readonly label: string;
}

/** What later tasks could see of an outcome. Where a value is withheld, the wire has `undefined`. */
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
  /** `rethrown` is a `fail` that only passes on the failure that was last `rescued`. */
  readonly failure?: 'rescued' | 'fatal' | 'rethrown' | undefined;
  /** Of a `run_once` handler: the hosts whose notifications it answered. */
  readonly answered?: readonly string[] | undefined;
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

export type Entry = Begun | ItemDone | Tried | Ended | Owed | Mark;
