import type { PlanRecord } from '../../events/index.js';
import type { Playbook } from '../../playbook/index.js';
import { type RunResult, runPlaybooks } from '../play/run.js';
import type { RunOptions } from '../play/run-state.js';
import type { Project } from '../project/project.js';
import { RunPlanner } from './planner.js';

/** Works out what a run would do, and changes nothing. The project must be opened with `isPlan`. */
export async function planPlaybooks(
  project: Project,
  playbooks: readonly Playbook[],
  options: RunOptions,
): Promise<RunResult & { readonly plan: PlanRecord }> {
  if (!project.options.isPlan)
    throw new RangeError('A project that is not opened with isPlan writes on the controller.');
  const planner = new RunPlanner();
  const result = await runPlaybooks(project, playbooks, { ...options, planner });
  return { ...result, plan: planner.record({ showsPrivateFiles: project.variables.choices.diffMode }) };
}
