import { type Change, type ChangeOutcome, change } from './change.js';
import { type FileQuery, type Inspection, type InspectOptions, inspect } from './inspect.js';
import { read } from './read.js';
import type { Shell } from './script.js';
import { type Survey, type SurveyRequest, survey } from './survey.js';
import { type Undoable, type UndoPlan, undoable } from './undo.js';

/** File operations on the target. They are batched, so that a task needs one call to read and one to write. */
export interface Files {
  /** Reads all that a task needs for its decision, in one round trip. */
  inspect<const Q extends readonly FileQuery[]>(queries: Q, options?: InspectOptions): Promise<Inspection<Q>>;
  /** Makes the changes in order, stops at the first that fails, and then describes the path `describe`. */
  change(changes: readonly Change[], describe?: string): Promise<ChangeOutcome>;
  /** Streams a file that is too large for `inspect`. */
  read(path: string): AsyncIterable<Buffer>;
  /** Reads the raw data for facts, in one round trip. */
  survey(request: SurveyRequest): Promise<Survey>;
  /** Runs a program that changes a directory in place, with rollback if it fails. */
  undoable(plan: UndoPlan): Undoable;
}

export function filesOn(shell: Shell): Files {
  return {
    inspect: (queries, options) => inspect(shell, queries, options),
    change: (changes, describe) => change(shell, changes, describe),
    read: (path) => read(shell, path),
    survey: (request) => survey(shell, request),
    undoable: (plan) => undoable(shell, plan),
  };
}
