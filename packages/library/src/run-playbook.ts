import { RUN_PLAYBOOK_OPTIONS } from './boundary/options.js';
import { execute } from './run/execute.js';
import { startRun } from './run/start.js';
import { checkPluginsAhead, loadPlaybooks, playbooksOf, projectOptions } from './session/project.js';
import type { RunPlaybookOptions } from './types/options.js';
import type { Run } from './types/run.js';

/** Starts a run of a playbook, as `tsible-playbook` does. It never throws: wrong options reject its `result`. */
export function runPlaybook(options: RunPlaybookOptions): Run {
  return startRun(options, RUN_PLAYBOOK_OPTIONS, async (session, controls) => {
    const [sources, choices] = [playbooksOf(options), { ...options, ...controls }];
    return execute(session, await projectOptions(session, options), choices, async (project) => {
      const playbooks = await loadPlaybooks(project, sources);
      await checkPluginsAhead(project, playbooks, sources);
      return playbooks;
    });
  });
}
