import { type CommandResult, ModuleError } from '@tsible/core/module';

/** Returns a program's result, or throws if the target lacks the program. */
export function requireProgram(program: string, result: CommandResult): CommandResult {
  if (result.notStarted === undefined) return result;
  throw new ModuleError('program-missing', `Failed to find required executable "${program}".`);
}
