/** The plain data that the library returns. */
export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json;
}

/** A place in one of the project's files. Lines and columns count from 1. */
export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** Left out where the line could hold a secret. */
  readonly sourceLine?: string | undefined;
}

/** Describes a failure for a person to read. `code` is stable; the message is not. */
export interface Fault {
  readonly code: string;
  readonly message: string;
  /** What the user can do about it. */
  readonly hint?: string | undefined;
  readonly position?: Position | undefined;
}
