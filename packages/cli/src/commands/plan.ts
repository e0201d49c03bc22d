import { type Plan, type PlanPlaybookOptions, type PlanResult, planPlaybook } from '@tsible/library';
import { CommandLineError } from '../options/errors.js';
import { INTERRUPTION } from '../terminal/interrupts.js';
import type { ProcessOutput } from '../terminal/output.js';
import type { Session } from './command.js';
import { collectSooner } from './compiler.js';
import { openDisplay } from './display.js';
import { projectOptionsOf } from './project.js';
import { chosenFormat, resultOf, warnOfIdleOptions } from './run.js';

type Choices = Pick<PlanPlaybookOptions, 'playbook' | 'tags' | 'skipTags' | 'startAtTask'>;

/** These choose another kind of run, or would write on the controller. */
const EXCLUDED = [
  ...['check', 'step', 'preflight', 'explainVar', 'syntaxCheck', 'listHosts', 'listTasks', 'listTags', 'stream'],
  ...['resume', 'resumeUnknown', 'journal', 'journalKeyFile', 'junit', 'flushCache'],
];

/** `--plan`: makes the plan, prints its report, and returns the exit code. */
export async function showPlan(session: Session<string>, choices: Choices): Promise<number> {
  const { args, output } = session;
  for (const other of EXCLUDED) args.refuseTogether('plan', other);
  if (args.last('output') === 'jsonl') throw new CommandLineError('--plan and --output jsonl cannot be used together.');
  const format = chosenFormat(session, ['json', 'markdown']);
  warnOfIdleOptions(session);
  collectSooner();
  const result = await makePlan(session, choices);
  if (format === 'json') printJson(result.plan, output);
  else output.out(result[format]);
  if (result.isInterrupted) throw INTERRUPTION;
  return args.has('detailedExitCode') ? result.detailedExitCode : result.exitCode;
}

export function refusePlanOptions(args: Session<string>['args']): void {
  if (args.has('detailedExitCode')) throw new CommandLineError('--detailed-exit-code needs --plan.');
  if (args.last('output') === 'markdown') throw new CommandLineError('--output markdown needs --plan.');
}

async function makePlan(session: Session<string>, choices: Choices): Promise<PlanResult> {
  const { args, output } = session;
  const { flushCache: _refused, ...project } = projectOptionsOf(session);
  const display = await openDisplay(session, output.report('text'));
  try {
    const shown = { ...display.options, reports: display.reports, hasColor: output.hasColor };
    const run = planPlaybook({ ...project, ...shown, ...choices, diff: args.has('diff') });
    const result = await resultOf(run, session, display);
    if (!result.isInterrupted) await display.review(result.plan);
    return result;
  } finally {
    display.close();
  }
}

/** Writes one host at a time, since the whole document may be longer than a string can be. */
function printJson({ hosts, ...rest }: Plan, output: ProcessOutput): void {
  output.out(`${JSON.stringify(rest, undefined, 2).slice(0, -2)},\n  "hosts": {`);
  for (const [at, [name, host]] of Object.entries(hosts).entries()) {
    const text = JSON.stringify(host, undefined, 2).replaceAll('\n', '\n    ');
    output.out(`${at === 0 ? '' : ','}\n    ${JSON.stringify(name)}: ${text}`);
  }
  output.out('\n  }\n}\n');
}
