import { ModuleError } from '@tsible/core/module';

export function invalidOption(message: string, hint?: string): ModuleError {
  return new ModuleError('option-invalid', message, { hint });
}

/** `condition` is the reason that the options are needed, such as `state is present`. */
export function requireOptions(condition: string, options: Readonly<Record<string, unknown>>): void {
  const missing = Object.keys(options).filter((name) => options[name] === undefined);
  if (missing.length === 0) return;
  throw new ModuleError('option-missing', `${condition} but all of the following are missing: ${missing.join(', ')}`);
}

/** For values that become part of one line of a file, where a line break would inject another entry. */
export function requireOneLine(options: Readonly<Record<string, unknown>>): void {
  const broken = Object.keys(options).find((name) => /[\r\n]/.test(String(options[name])));
  if (broken === undefined) return;
  throw invalidOption(`The option '${broken}' cannot hold a line break.`, 'The trim filter removes one at the end.');
}

/** For values where an empty string would mean something else, such as the working directory or all chains. */
export function requireNotEmpty(options: Readonly<Record<string, string | undefined>>): void {
  const empty = Object.keys(options).find((name) => options[name] === '');
  if (empty !== undefined) throw invalidOption(`The option '${empty}' is empty.`, 'A variable may lack its value.');
}

/** For values that a program takes as operands, and would read as options of its own. */
export function requireNoDash(options: Readonly<Record<string, string | undefined>>): void {
  const dashed = Object.keys(options).find((name) => options[name]?.startsWith('-'));
  if (dashed !== undefined) throw invalidOption(`The option '${dashed}' cannot start with a dash.`);
}

/** The flag and its value, if there is a value. */
export function flagWith(flag: string, value: string | number | undefined): string[] {
  return value === undefined || value === '' ? [] : [flag, String(value)];
}

/** The flags that are on. */
export function flagsOn(flags: Readonly<Record<string, boolean | undefined>>): string[] {
  return Object.keys(flags).filter((flag) => flags[flag]);
}
