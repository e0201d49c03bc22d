import type { Position } from './position.js';

export interface ErrorDetails {
  readonly position?: Position | undefined;
  /** What the user can do about it. */
  readonly hint?: string | undefined;
  /** The playbook keyword whose value is at fault. */
  readonly keyword?: string | undefined;
  readonly cause?: unknown;
}

/** A fault that the user can understand without a stack trace. `code` is stable; the message is not. */
export class TsibleError extends Error {
  position: Position | undefined;
  readonly hint: string | undefined;
  readonly keyword: string | undefined;

  constructor(
    readonly code: string,
    message: string,
    { position, hint, keyword, cause }: ErrorDetails = {},
  ) {
    super(message, { cause });
    this.name = new.target.name;
    this.position = position;
    this.hint = hint;
    this.keyword = keyword;
  }
}

/** A playbook, role or variable file that is not well formed. */
export class ParseError extends TsibleError {}

/** Options that contradict each other or make no sense. */
export class UsageError extends TsibleError {}

/** An operation on a value of the wrong type or content: Python's TypeError and ValueError. */
export class ValueError extends TsibleError {}

/** A template that cannot be parsed or rendered. */
export class TemplateError extends TsibleError {}

/** No connection to the host, or one that was lost. The host leaves the play, and is not rescued. */
export class UnreachableError extends TsibleError {}

/** Gives a fault the position of its surroundings, unless it already has a closer one. */
export function placed(error: unknown, position: Position | undefined): unknown {
  if (error instanceof TsibleError) error.position ??= position;
  return error;
}

/** The reason that a call into Node failed, without the call's name and arguments. */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
