import { formatFault, readSettings, type Settings, TsibleError } from '@tsible/library';
import { completionScript } from '../options/completion.js';
import { CommandLineError } from '../options/errors.js';
import { type CommandLine, helpText, type Options } from '../options/option.js';
import { type Arguments, parseArguments } from '../options/parse.js';
import { type Choices, chosenSettings } from '../options/settings.js';
import { answerReader, type Reader } from '../prompts/prompts.js';
import { INTERRUPTION, Interrupts } from '../terminal/interrupts.js';
import { ProcessOutput } from '../terminal/output.js';
import { optimiseLater } from './compiler.js';
import { versionText } from './version.js';

/** A command's arguments, settings and terminal. */
export interface Session<Name extends string> {
  readonly args: Arguments<Name>;
  /** The settings given on the command line. */
  readonly chosen: Choices;
  readonly settings: Settings;
  readonly output: ProcessOutput;
  readonly read: Reader;
  readonly interrupts: Interrupts;
}

export interface Command<O extends Options> extends CommandLine<O> {
  /** Returns the exit code. */
  run(session: Session<keyof O & string>): Promise<number>;
}

export function defineCommand<O extends Options>(command: Command<O>): Command<O> {
  return command;
}

const BUG = 250;

/** Runs a command as the process's entry point. Errors are printed without a stack trace, except under -vvv. */
export async function main<O extends Options>(command: Command<O>): Promise<void> {
  optimiseLater();
  // Node exits when nothing is left to wait for, even if the command has not returned. That must not be a success.
  process.exitCode = BUG;
  const output = new ProcessOutput();
  const interrupts = new Interrupts();
  // A closed pipe, as after `| head`, must not stop a run halfway through changing hosts.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    process.exitCode = await start(command, output, interrupts);
  } catch (thrown) {
    const error =
      thrown instanceof TsibleError && thrown.code !== 'internal'
        ? thrown
        : interrupts.signal.aborted
          ? INTERRUPTION
          : bugOf(thrown);
    if (error instanceof CommandLineError) output.err(usageText(error, command));
    else output.alert(formatFault(error), 'error');
    process.exitCode = error.exitCode;
  }
  output.flush();
}

async function start<O extends Options>(
  command: Command<O>,
  output: ProcessOutput,
  interrupts: Interrupts,
): Promise<number> {
  const args = parseArguments(process.argv.slice(2), command.options);
  if (args.has('help') || args.has('completion')) {
    output.out(args.has('help') ? helpText(command) : completionScript(command, args.last('completion') ?? ''));
    return 0;
  }
  const chosen = chosenSettings(args);
  const settings = readSettings({ settings: chosen });
  output.configure(settings);
  if (args.has('version')) {
    output.line(versionText(command.name, settings));
    return 0;
  }
  return command.run({ args, chosen, settings, output, interrupts, read: answerReader(output) });
}

function usageText({ message, hint }: CommandLineError, { name, usage }: CommandLine<Options>): string {
  return `usage: ${name} ${usage}\n${name}: error: ${message} ${hint ?? `See '${name} --help'.`}\n`;
}

function bugOf(thrown: unknown): TsibleError {
  const cause = thrown instanceof TsibleError ? thrown.cause : thrown;
  const isTraced = process.argv.some((word) => /^-v{3,}$/.test(word)) && cause instanceof Error;
  const message = `A bug in tsible: ${isTraced ? cause.stack : String(cause)}`;
  const hint = isTraced ? undefined : 'Run it again with -vvv to see where.';
  return new TsibleError({ code: 'internal', message, hint }, { exitCode: BUG });
}
