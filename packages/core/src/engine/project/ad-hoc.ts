import { UsageError } from '../../errors/index.js';
import type { Loader } from '../../files/index.js';
import { loadPlays, type Playbook } from '../../playbook/index.js';
import { Dict, type Raw } from '../../values/index.js';
import type { Project } from './project.js';

export interface AdHocTask {
  readonly pattern: string;
  readonly module: string;
  /** `key=value` words, free-form text or a JSON object; or arguments that are already parsed. */
  readonly args: string | Dict<Raw> | undefined;
  /** Keywords of the task, such as `async`. */
  readonly keywords: Readonly<Record<string, number | undefined>>;
}

/** A playbook of one task and no facts. */
export async function adHocPlaybook(
  project: Project,
  { pattern, module, args, keywords }: AdHocTask,
): Promise<Playbook> {
  const { loader, settings, options } = project;
  if (args === undefined && project.moduleFinder.known(module)?.runsCommand) {
    const hint = /\.ya?ml$/.test(pattern) ? 'To run a playbook, use tsible-playbook.' : 'Give them with -a.';
    throw new UsageError('option-missing', `No argument passed to ${module} module.`, { hint });
  }
  const task = new Dict<Raw>([
    [module, typeof args === 'string' ? parseArguments(args, loader) : (args ?? null)],
    ...Object.entries(keywords).flatMap(([name, value]) => (value === undefined ? [] : [[name, value] as const])),
  ]);
  const play = Dict.from<Raw>({ name: 'Ansible Ad-Hoc', hosts: pattern, gather_facts: false, tasks: [task] });
  const directory = settings.playbookDirectory ?? options.cwd;
  return {
    path: `${directory}/ad-hoc`,
    plays: await loadPlays([play], directory, project.loadEnvironment(directory, false)),
  };
}

function parseArguments(text: string, loader: Loader): Raw {
  return /^\s*\{\s*["}]/.test(text)
    ? loader.parse({ path: '<arguments>', text, secret: true })
    : loader.trustText(text);
}
