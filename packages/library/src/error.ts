import { formatFault as formatEngineFault } from '@tsible/core';
import type { Fault, Position } from './types/data.js';

/**
 * The library's error type, for invalid options or a project that cannot run. A failed host is reported in the result
 * instead.
 */
export class TsibleError extends Error implements Fault {
  override readonly name = 'TsibleError';
  readonly code: string;
  readonly hint: string | undefined;
  readonly position: Position | undefined;
  /** The exit code that the commands use for this error. It matches Ansible's. */
  readonly exitCode: number;

  // Node prints the class name, which the bundler would otherwise change.
  static {
    Object.defineProperty(TsibleError, 'name', { value: 'TsibleError' });
  }

  constructor(fault: Fault, { exitCode = 1, cause }: { readonly exitCode?: number; readonly cause?: unknown } = {}) {
    super(fault.message, cause === undefined ? {} : { cause });
    this.code = fault.code;
    this.hint = fault.hint;
    this.position = fault.position;
    this.exitCode = exitCode;
  }
}

/** Formats a fault or error as the commands print it: message, position, source line and hint. */
export function formatFault({ code, message, hint, position }: Fault): string {
  return formatEngineFault({ code, message, hint, location: position });
}
