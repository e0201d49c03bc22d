import type { ProjectOptions } from '@tsible/library';
import type { ProjectOption } from '../options/shared.js';
import { terminalPrompts } from '../prompts/prompts.js';
import type { Session } from './command.js';

/** The library options that every command takes from the command line. Warnings go to stderr. */
export function baseOptionsOf<Name extends string>({
  args,
  chosen,
  output,
  read,
  interrupts,
}: Session<Name | ProjectOption>) {
  return {
    settings: chosen,
    vaultIds: [...args.all('vaultId'), ...args.all('vaultPasswordFile')],
    prompts: terminalPrompts(read),
    signal: interrupts.signal,
    reports: [output.report('text')],
  } satisfies ProjectOptions;
}

export function projectOptionsOf<Name extends string>(session: Session<Name | ProjectOption>): ProjectOptions {
  const { args } = session;
  return {
    ...baseOptionsOf(session),
    inventory: args.has('inventory') ? args.all('inventory') : undefined,
    extraVars: args.all('extraVars'),
    limit: args.last('limit'),
    slice: args.last('slice'),
    flushCache: args.has('flushCache'),
  };
}
