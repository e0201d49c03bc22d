import { explainVariable, type PlaybookOptions, preflight } from '@tsible/library';
import type { Session } from './command.js';

/** What Ansible exits with for a project that is not well formed. */
const WILL_FAIL = 4;

/** `--preflight` and `--explain-var`, as text or as JSON. */
export async function printInspection({ args, output }: Session<string>, options: PlaybookOptions): Promise<number> {
  for (const other of [
    'explainVar',
    'syntaxCheck',
    'listHosts',
    'listTasks',
    'listTags',
    'resume',
    'junit',
    'stream',
    'tui',
  ]) {
    args.refuseTogether('preflight', other);
    if (other !== 'explainVar') args.refuseTogether('explainVar', other);
  }
  const format = args.choice('output', ['text', 'json']) ?? 'text';
  const name = args.last('explainVar');
  const { text, ...report } =
    name === undefined ? await preflight(options) : await explainVariable({ ...options, name });
  output.line(format === 'text' ? text : JSON.stringify(report, undefined, 2));
  return 'ok' in report && !report.ok ? WILL_FAIL : 0;
}
