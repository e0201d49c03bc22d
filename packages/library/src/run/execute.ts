import {
  type ProjectOptions as EngineOptions,
  gatherPasswords,
  missingCallbacks,
  openProject,
  type Playbook,
  type Project,
  type RunResult,
  runPlaybooks,
} from '@tsible/core';
import type { Session } from '../session/session.js';
import type { RunPlaybookOptions } from '../types/options.js';
import type { Controls } from './start.js';

type Choices = Pick<RunPlaybookOptions, 'connectionPassword' | 'becomePassword' | 'startAtTask' | 'step'>;

/** What `runPlaybook` and `runModule` share: passwords, the project, and the run of what `load` gives. */
export async function execute(
  session: Session,
  options: EngineOptions,
  { startAtTask, step, stopSignal, pace, ...given }: Choices & Controls,
  load: (project: Project) => Promise<Playbook[]>,
): Promise<RunResult> {
  session.outlet.emit({ type: 'run-start', configFile: options.settings.configFile });
  missingCallbacks(options.settings).forEach(session.outlet.warn);
  const passwords = await gatherPasswords(given, options);
  try {
    const project = await openProject(options);
    const playbooks = await load(project);
    stopSignal.throwIfAborted();
    session.interruption.isGraceful = true;
    return await runPlaybooks(project, playbooks, { ...passwords, startAtTask, step, stopSignal, pace });
  } finally {
    await session.close();
  }
}
