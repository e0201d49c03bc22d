import type { Run, RunOptions } from '@tsible/library';
import { OutputFile, prepareOutput } from '../files/files.js';
import { CommandLineError } from '../options/errors.js';
import { OUTPUT_OPTIONS, type ProjectOption, type RunOption } from '../options/shared.js';
import { INTERRUPTION } from '../terminal/interrupts.js';
import type { Session } from './command.js';
import { type Display, openDisplay } from './display.js';
import { projectOptionsOf } from './project.js';

/** Starts a run with the command line's options, displays it, and returns its exit code. */
export async function showRun<Name extends string>(
  session: Session<Name | ProjectOption | RunOption>,
  start: (options: RunOptions) => Run,
): Promise<number> {
  const { args, output } = session;
  warnOfIdleOptions(session);
  const format = chosenFormat(session, ['json', 'jsonl']);
  const printed = output.report(format, { isStreaming: format === 'json' || args.has('stream') });
  const junit = junitFile(session);
  const display = await openDisplay(session, printed);
  try {
    const run = start({
      ...projectOptionsOf(session),
      ...display.options,
      check: args.has('check'),
      diff: args.has('diff'),
      keepResults: false,
      reports: [
        ...display.reports,
        ...(junit === undefined ? [] : [{ format: 'junit', isStreaming: true, write: junit.write } as const]),
      ],
    });
    const { exitCode, isInterrupted } = await resultOf(run, session, display).finally(() => junit?.commit());
    if (isInterrupted) throw INTERRUPTION;
    if (exitCode !== 0) await display.review();
    return exitCode;
  } finally {
    display.close();
  }
}

export function warnOfIdleOptions({ args, output }: Session<string>): void {
  if (args.has('scpExtraArgs') || args.has('sftpExtraArgs'))
    output.alert(
      '[WARNING]: --scp-extra-args and --sftp-extra-args have no effect: tsible uses neither program.',
      'warning',
    );
}

/** Waits for a run, which Ctrl-C may end. */
export async function resultOf<Result>(
  run: Run<Result>,
  { interrupts }: Session<string>,
  display: Display,
): Promise<Result> {
  interrupts.watch(run, display.onInterrupt);
  // A run buffers events until its reader stops. Only the reports are needed here, so stop reading at once.
  for await (const _first of run) break;
  return run.result;
}

export function chosenFormat<Format extends string>(
  { args }: Session<string>,
  others: readonly Format[],
): Format | 'text' {
  const format = args.choice('output', ['text', ...others]) ?? 'text';
  const textual = ['stream', 'tui'].find((name) => args.has(name));
  if (format !== 'text' && textual !== undefined)
    throw new CommandLineError(`--${textual} is for the text output, and cannot be used with --output ${format}.`);
  return format;
}

function junitFile({ args }: Session<string>): OutputFile | undefined {
  const path = args.last('junit');
  if (path === undefined) return undefined;
  prepareOutput(path);
  return new OutputFile(path, 'shared');
}

/** `others` are the options under which nothing runs. Output options are refused with them. */
export function refuseOutputOptions(args: Session<string>['args'], others: readonly string[]): void {
  for (const name of [...Object.keys(OUTPUT_OPTIONS), 'tui', 'resume']) {
    for (const other of others) args.refuseTogether(name, other);
  }
}
