import { type CommandResult, ModuleError } from '@tsible/core/module';

/** Passes a program's result on, unless the target has no such program. */
export function requireProgram(program: string, result: CommandResult): CommandResult {
  if (result.notStarted === undefined) return result;
  throw new ModuleError('program-missing', `Failed to find required executable "${program}".`);
}
