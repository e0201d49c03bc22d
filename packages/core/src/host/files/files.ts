import { type Change, type ChangeOutcome, change } from './change.js';
import { type FileQuery, type Inspection, type InspectOptions, inspect } from './inspect.js';
import { read } from './read.js';
import type { Shell } from './script.js';
import { type Survey, type SurveyRequest, survey } from './survey.js';
import { type Undoable, type UndoPlan, undoable } from './undo.js';

/** The target's files, in calls large enough that a task needs one to look and one to act. */
export interface Files {
  /** All that a task needs to decide, in one round trip. */
  inspect<const Q extends readonly FileQuery[]>(queries: Q, options?: InspectOptions): Promise<Inspection<Q>>;
  /** Makes the changes in order, stops at the first that fails, and then describes the path `describe`. */
  change(changes: readonly Change[], describe?: string): Promise<ChangeOutcome>;
  /** A file's bytes piece by piece, for one that is too large for `inspect`. */
  read(path: string): AsyncIterable<Buffer>;
  /** What facts are made from, in one round trip. */
  survey(request: SurveyRequest): Promise<Survey>;
  /** For a program that changes a folder in place. */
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
