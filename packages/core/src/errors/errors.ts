import type { Position } from './position.js';

/** A collection or role that the playbook needs and the controller does not have. */
export interface NotInstalled {
  readonly kind: 'collection' | 'role';
  readonly name: string;
}

export interface ErrorDetails {
  readonly position?: Position | undefined;
  /** What the user can do about it. */
  readonly hint?: string | undefined;
  /** The playbook keyword whose value is at fault. */
  readonly keyword?: string | undefined;
  readonly notInstalled?: NotInstalled | undefined;
  /** True if the hint suggests a similar known name. */
  readonly isMisspelt?: boolean;
  readonly cause?: unknown;
}

/** The part of an error that says what to install. */
export type InstallAdvice = Pick<ErrorDetails, 'hint' | 'notInstalled'>;

/** A fault that the user can understand without a stack trace. `code` is stable; the message is not. */
export class TsibleError extends Error {
  position: Position | undefined;
  readonly hint: string | undefined;
  readonly keyword: string | undefined;
  readonly notInstalled: NotInstalled | undefined;
  readonly isMisspelt: boolean;

  constructor(
    readonly code: string,
    message: string,
    { position, hint, keyword, notInstalled, isMisspelt = false, cause }: ErrorDetails = {},
  ) {
    super(message, { cause });
    this.name = new.target.name;
    this.position = position;
    this.hint = hint;
    this.keyword = keyword;
    this.notInstalled = notInstalled ?? (cause instanceof TsibleError ? cause.notInstalled : undefined);
    this.isMisspelt = isMisspelt;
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

/** The host cannot be reached, or its connection was lost. The host leaves the play, and is not rescued. */
export class UnreachableError extends TsibleError {}

/** Sets an error's position, unless it already has one. */
export function placed(error: unknown, position: Position | undefined): unknown {
  if (error instanceof TsibleError) error.position ??= position;
  return error;
}

/** The reason that a call into Node failed, without the call's name and arguments. */
export function reasonOf(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^E[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
