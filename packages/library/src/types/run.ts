import type { RunEvent } from './events.js';
import type { RunResult } from './results.js';

/** A run that has started. Its events may be read once, by one reader, or not at all. */
export interface Run<Result = RunResult> extends AsyncIterable<RunEvent> {
  /** It rejects with a `TsibleError` only if the run cannot go on. Reading the events ends with the same error. */
  readonly result: Promise<Result>;
  /** Ends the run at once, and kills its commands on the hosts. To let them finish, abort `signal` instead. */
  kill(): void;
  /** As `kill`, but the reports and `result` are completed now, without waiting for a host that does not answer. */
  abandon(): void;
}
