import type { Position } from '../errors/index.js';
import type { Dict, Value } from './value.js';

/** What loaders produce. Rendering turns it into a `Value`. */
export type Raw = Value | Template | Vaulted | ScopeView | Raw[] | Dict<Raw>;

/**
 * Text that is trusted to be rendered. Only the loaders of project files, inventories and extra variables
 * make one; a plain string is never rendered, so text from a host cannot become code.
 */
export class Template {
  constructor(
    readonly text: string,
    readonly position?: Position,
  ) {}
}

/** Trusted text that is evaluated without braces, as in `when`. */
export class Expression {
  constructor(
    readonly text: string,
    readonly position?: Position,
  ) {}
}

/** An inline `!vault` value. It is decrypted only when used, and is never rendered. */
export class Vaulted {
  constructor(
    readonly ciphertext: string,
    readonly decrypt: () => string,
    /** Starts the slow part of `decrypt` off the event loop. Returns `undefined` once that is done. */
    readonly preparation?: () => Promise<void> | undefined,
  ) {}
}

/** The variables that a template can see. */
export interface Scope {
  get(name: string): Raw | undefined;
  /** A scope may leave out the names that `isWanted` rejects, which saves collecting thousands of them. */
  names(isWanted?: (name: string) => boolean): Iterable<string>;
}

/** A scope seen as a dict, such as `hostvars.web1` or `vars`. Its entries render in that scope. */
export class ScopeView {
  constructor(readonly scope: Scope) {}
}

/** Marks text from the user's own files as trusted. Text without template markers stays a string. */
export function trust(text: string, position?: Position): Template | string {
  return /\{[{%#]|^#jinja2:/.test(text) ? new Template(text, position) : text;
}

/** Jinja's settings for a template file. A `#jinja2:` header in the file overrides them. */
export interface TemplateFileOptions {
  readonly vars?: Dict<Raw>;
  readonly block_start_string?: string | undefined;
  readonly block_end_string?: string | undefined;
  readonly variable_start_string?: string | undefined;
  readonly variable_end_string?: string | undefined;
  readonly comment_start_string?: string | undefined;
  readonly comment_end_string?: string | undefined;
  readonly trim_blocks?: boolean | undefined;
  readonly lstrip_blocks?: boolean | undefined;
  readonly newline_sequence?: string | undefined;
}
