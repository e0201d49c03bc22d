import type { Plan, Report, RunOptions } from '@tsible/library';
import { terminalPrompts } from '../prompts/prompts.js';
import { SPINNER_STEP_MS } from '../terminal/text.js';
import { Waiting } from '../terminal/waiting.js';
import type { Session } from './command.js';

const NOTICES = {
  stop: 'Stopping: the running tasks may end, and nothing new starts. Press Ctrl-C again to kill them.',
  kill: 'Killing the running commands.',
};

/** Shows a run while it is in progress. */
export interface Display {
  readonly options: Pick<RunOptions, 'onEvent' | 'prompts'>;
  readonly reports: readonly Report[];
  onInterrupt(stage: 'stop' | 'kill'): void;
  /** After a plan or a failed run: resolves when the operator has finished reading the view, if there is one. */
  review(plan?: Plan): Promise<void>;
  close(): void;
}

export async function openDisplay(session: Session<string>, printed: Report): Promise<Display> {
  const { output } = session;
  if (hasView(session)) return openView(session);
  const plain: Display = {
    options: {},
    reports: [printed],
    onInterrupt: (stage) => output.alert(`[WARNING]: ${NOTICES[stage]}`, 'warning'),
    review: async () => {},
    close: () => {},
  };
  // ansible-runner reads its callback's output from a terminal, and would take a redrawn line for an event.
  const isForRunner = session.settings.get('stdout_callback') === 'awx_display';
  return canRedraw(session) && printed.format === 'text' && !isForRunner
    ? { ...plain, ...waitingLine(session) }
    : plain;
}

/** Whether `--tui` was asked for, and there is a terminal to show it on. */
export function hasView(session: Session<string>): boolean {
  return session.args.has('tui') && process.stdin.isTTY && canRedraw(session);
}

/** A CI service may provide a terminal, but keeps every redraw in its log. */
function canRedraw({ output }: Session<string>): boolean {
  const isInCi = !['', '0', 'false'].includes(process.env.CI ?? '');
  return output.isTerminal && process.env.TERM !== 'dumb' && !isInCi;
}

async function openView({ args, output, interrupts }: Session<string>): Promise<Display> {
  // Imported on demand, since ink takes longer to load than all the rest.
  const { View } = await import('../tui/view.js');
  output.flush();
  const view = new View({ hasColor: output.hasColor, isPlan: args.has('plan'), interrupt: interrupts.interrupt });
  return {
    options: { onEvent: view.onEvent, prompts: terminalPrompts(view.read) },
    reports: [],
    onInterrupt: () => {},
    review: (plan) => view.review(plan, interrupts.signal),
    close: () => view.close(),
  };
}

function waitingLine({ output }: Session<string>): Pick<Display, 'options' | 'close'> {
  const waiting = new Waiting();
  const show = (): void => output.transient(waiting.line(Date.now(), process.stdout.columns || 80));
  const timer = setInterval(show, SPINNER_STEP_MS);
  return {
    options: { onEvent: waiting.onEvent },
    close() {
      clearInterval(timer);
      output.transient('');
    },
  };
}
