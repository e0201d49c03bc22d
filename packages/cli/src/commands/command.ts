import {
  type EventListener,
  faultOf,
  formatFault,
  loadSettings,
  ParseError,
  type Prompts,
  printWarning,
  Screen,
  type Settings,
  TsibleError,
  UsageError,
} from '@tsible/core';
import manifest from '../../../../package.json' with { type: 'json' };
import { type CommandLine, helpText, type Options } from '../options/option.js';
import { type Arguments, CommandLineError, parseArguments } from '../options/parse.js';
import { withOptions } from '../options/settings.js';
import { terminalPrompts } from '../prompts/prompts.js';
import { ProcessOutput } from '../terminal/output.js';

/** What a command works with. */
export interface Session<Name extends string> {
  readonly args: Arguments<Name>;
  readonly settings: Settings;
  readonly screen: Screen;
  readonly output: ProcessOutput;
  readonly prompts: Prompts;
  readonly signal: AbortSignal;
  warn(message: string): void;
}

export interface Command<O extends Options> extends CommandLine<O> {
  /** Returns the exit code. */
  run(session: Session<keyof O & string>): Promise<number>;
}

export function defineCommand<O extends Options>(command: Command<O>): Command<O> {
  return command;
}

const INTERRUPTED = 99;
const BUG = 250;

/** Runs a command as the whole of this process. No error leaves it with a stack trace, unless -vvv asks for one. */
export async function main<O extends Options>(command: Command<O>): Promise<void> {
  const output = new ProcessOutput();
  const interruption = new AbortController();
  // A second Ctrl-C finds no listener, and ends the process at once.
  for (const name of ['SIGINT', 'SIGTERM'] as const)
    process.once(name, () => interruption.abort(new TsibleError('interrupted', 'User interrupted execution')));
  // A reader that has gone, such as `head`, must not stop a run halfway through changing hosts.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    process.exitCode = await start(command, output, interruption.signal);
  } catch (thrown) {
    const error = interruption.signal.aborted ? interruption.signal.reason : thrown;
    output.err(`${explain(error, command, output)}\n`);
    process.exitCode = exitCodeOf(error);
  }
  output.flush();
}

async function start<O extends Options>(
  command: Command<O>,
  output: ProcessOutput,
  signal: AbortSignal,
): Promise<number> {
  const args = parseArguments(process.argv.slice(2), command.options);
  if (args.has('help')) {
    output.out(helpText(command));
    return 0;
  }
  const early: Parameters<typeof printWarning>[1][] = [];
  const loaded = loadSettings({
    cwd: process.cwd(),
    env: process.env,
    warn: (message, position) =>
      early.push({ type: 'warning', message, isDeprecation: false, location: position?.locate() }),
  });
  const settings = withOptions(loaded, args);
  output.configure(settings);
  const screen = new Screen(output, settings);
  for (const warning of early) printWarning(screen, warning);
  if (args.has('version')) {
    screen.line(
      `${command.name} ${manifest.version} [as ansible-core ${settings.ansibleVersion}]\n  config file = ${settings.configFile ?? 'None'}\n  node version = ${process.version}`,
    );
    return 0;
  }
  const warn = (message: string): void =>
    printWarning(screen, { type: 'warning', message, isDeprecation: false, location: undefined });
  return command.run({
    args,
    settings,
    screen,
    output,
    signal,
    warn,
    prompts: terminalPrompts(output, signal),
  });
}

export function warningsTo(screen: Screen): EventListener {
  return (event) => (event.type === 'warning' ? printWarning(screen, event) : undefined);
}

function explain(error: unknown, { name, usage }: CommandLine<Options>, output: ProcessOutput): string {
  if (error instanceof CommandLineError)
    return `usage: ${name} ${usage}\n${name}: error: ${error.message} ${error.hint ?? `See '${name} --help'.`}`;
  const isTraced = process.argv.some((word) => /^-v{3,}$/.test(word)) && error instanceof Error;
  const bug = {
    code: 'internal',
    message: `A bug in tsible: ${isTraced ? error.stack : String(error)}`,
    location: undefined,
  };
  const text = formatFault(
    error instanceof TsibleError
      ? faultOf(error)
      : { ...bug, hint: isTraced ? undefined : 'Run it again with -vvv to see where.' },
  );
  return output.hasColor ? `\x1b[0;31m${text}\x1b[0m` : text;
}

/** Ansible's exit codes. */
function exitCodeOf(error: unknown): number {
  if (error instanceof CommandLineError) return 2;
  if (error instanceof ParseError) return 4;
  if (error instanceof UsageError) return 5;
  if (!(error instanceof TsibleError)) return BUG;
  return error.code === 'interrupted' ? INTERRUPTED : 1;
}
