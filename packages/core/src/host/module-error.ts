import { type ErrorDetails, TsibleError } from '../errors/index.js';
import type { PlainObject } from '../values/index.js';

/** Fails the task. The message becomes `msg`, beside any keys in `result`. */
export class ModuleError extends TsibleError {
  readonly result: PlainObject;

  constructor(code: string, message: string, details: ErrorDetails & { readonly result?: PlainObject } = {}) {
    super(code, message, details);
    this.result = details.result ?? {};
  }
}
