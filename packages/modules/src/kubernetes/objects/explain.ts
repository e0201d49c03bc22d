import { type Dict, ModuleError, type ModuleResult } from '@tsible/core/module';
import { isSecret, maskMessage } from './secrets.js';
import { labelOf } from './target.js';

/** The error with the object's name before it, without the values of a Secret, and with what is known of the result. */
export function explain(
  { code, message, hint, result }: ModuleError,
  object: Dict,
  known: ModuleResult = {},
): ModuleError {
  const reason = isSecret(object) ? maskMessage(message, object) : message;
  return new ModuleError(code, `${labelOf(object)}: ${reason}`, { hint, result: { ...known, ...result } });
}

/** For `catch`: throws a module's error again, explained. */
export function rethrowFor(object: Dict, known: ModuleResult = {}): (error: unknown) => never {
  return (error) => {
    throw error instanceof ModuleError ? explain(error, object, known) : error;
  };
}
