import { formatFault as formatEngineFault } from '@tsible/core';
import type { Fault, Position } from './types/data.js';

/** What the library rejects with: wrong options, or a project that cannot run. A failed host is a result instead. */
export class TsibleError extends Error implements Fault {
  override readonly name = 'TsibleError';
  readonly code: string;
  readonly hint: string | undefined;
  readonly position: Position | undefined;
  /** What a command exits with for it, as Ansible would. */
  readonly exitCode: number;

  // Node prints the name of the class, which the bundler changes.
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

/** A fault or an error as the commands print it: what, where, the line itself, and what to do. */
export function formatFault({ code, message, hint, position }: Fault): string {
  return formatEngineFault({ code, message, hint, location: position });
}
