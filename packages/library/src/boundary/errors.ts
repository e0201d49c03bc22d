import { type Fault as EngineFault, faultOf, maskFault } from '@tsible/core';
import { TsibleError as EngineError, ParseError, Secrets, UsageError } from '@tsible/core/module';
import { TsibleError } from '../error.js';
import type { Fault } from '../types/data.js';

export const INTERRUPTED = 99;
const BUG = 250;

export function publicFault({ code, message, hint, location }: EngineFault): Fault {
  return { code, message, hint, position: location };
}

/** Converts anything thrown to the public `TsibleError`, with secrets masked. */
export function publicError(thrown: unknown, secrets = new Secrets()): TsibleError {
  if (thrown instanceof TsibleError) return thrown;
  if (thrown instanceof EngineError)
    return new TsibleError(publicFault(maskFault(faultOf(thrown), secrets)), {
      exitCode: exitCodeOf(thrown),
      cause: thrown.cause,
    });
  return new TsibleError(
    { code: 'internal', message: `A bug in tsible: ${secrets.mask(String(thrown))}` },
    { exitCode: BUG, cause: thrown },
  );
}

export function withPublicErrors<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw publicError(error);
  }
}

function exitCodeOf(error: EngineError): number {
  if (error instanceof ParseError) return 4;
  if (error instanceof UsageError) return 5;
  return error.code === 'interrupted' ? INTERRUPTED : 1;
}
