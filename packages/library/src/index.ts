// The public interface of the package `tsible`. All of it is released: add to it deliberately, and never take away.
export type { Fault, Json, JsonObject, Position } from './types/data.js';
export type { RunEvent } from './types/events.js';
export type { HostKey, Prompts, Question } from './types/prompts.js';
export type { Counts, HostResult, Outcome, RunResult, Status, Task, TaskResult } from './types/results.js';
