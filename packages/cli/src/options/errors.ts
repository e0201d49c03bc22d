import { TsibleError } from '@tsible/library';

/** A command line that cannot be understood. */
export class CommandLineError extends TsibleError {
  constructor(message: string, hint?: string) {
    super({ code: 'command-line', message, hint }, { exitCode: 2 });
  }
}

/** An error for options that are valid alone, but not together. */
export function usageError(code: string, message: string, hint?: string): TsibleError {
  return new TsibleError({ code, message, hint }, { exitCode: 5 });
}
