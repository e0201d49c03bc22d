import { explainVariable, type PlaybookOptions, preflight } from '@tsible/library';
import type { Session } from './command.js';
import { hasView } from './display.js';
import { chosenFormat } from './run.js';

/** Ansible's exit code for a project that is not well formed. */
const WILL_FAIL = 4;
const EXCLUDED = ['syntaxCheck', 'listHosts', 'listTasks', 'listTags', 'resume', 'junit', 'stream'];

/** `--preflight` and `--explain-var`, as text, as JSON or in the view. */
export async function printInspection(session: Session<string>, options: PlaybookOptions): Promise<number> {
  const { args, output, interrupts } = session;
  args.refuseTogether('preflight', 'explainVar');
  for (const own of ['preflight', 'explainVar']) for (const other of EXCLUDED) args.refuseTogether(own, other);
  const format = chosenFormat(session, ['json']);
  const name = args.last('explainVar');
  const { text, ...report } =
    name === undefined ? await preflight(options) : await explainVariable({ ...options, name });
  if (hasView(session)) {
    const { browseReport } = await import('../tui/report.js');
    await browseReport(name ?? 'Preflight', text, { hasColor: output.hasColor, signal: interrupts.signal });
  }
  output.line(format === 'text' ? text : JSON.stringify(report, undefined, 2));
  return 'ok' in report && !report.ok ? WILL_FAIL : 0;
}
