import { basename } from 'node:path';
import { FREE_FORM } from '../../ansible-syntax/index.js';
import { type Position, placed, TsibleError } from '../../errors/index.js';
import { expandName, firstExisting, searchCandidates } from '../../files/index.js';
import type { Leaf } from '../../playbook/index.js';
import { splitShellWords } from '../../text/index.js';
import { type Dict, parseBoolean, type Raw, writtenText } from '../../values/index.js';
import { searchPathOf } from '../../vars/index.js';
import type { Project } from '../project/project.js';
import { argumentOf } from '../project/written-task.js';
import { positionOfArgument } from '../task/arguments.js';
import type { SimilarHosts, StaticTaskView, Visit } from './visit.js';

export type SourceFile = { readonly path: string } | { readonly name: string; readonly error: TsibleError };

/** The files that a task reads on the controller, as far as their names can be known. */
export async function sourcesOf(
  project: Project,
  { leaf, play, module }: Visit,
  view: StaticTaskView,
  passes: readonly Dict[],
): Promise<SourceFile[]> {
  if (module?.controllerFile === undefined) return [];
  const { folder, option } = module.controllerFile;
  const options = module.freeForm === undefined ? [option] : [option, FREE_FORM];
  const written = argumentOf(leaf, ...options);
  if (written === undefined || mayBeRemote(leaf)) return [];
  const names = new Set(await Promise.all(passes.map((loopVars) => view.render(written, loopVars))));
  return [...names].flatMap((value): SourceFile[] => {
    if (typeof value !== 'string' || value.includes('://')) return [];
    try {
      const name = module.runsCommand ? (splitShellWords(value)[0] ?? '') : value.trim();
      const candidates = searchCandidates(
        searchPathOf(leaf.context, play.directory),
        folder,
        expandName(name, project.options.env),
      );
      return [{ path: firstExisting(candidates, name) }];
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      return [{ name: value, error: placed(error, positionOfOption(leaf, options)) as TsibleError }];
    }
  });
}

function mayBeRemote(leaf: Leaf): boolean {
  const isNot = (raw: Raw | undefined, local: boolean): boolean =>
    raw !== undefined && parseBoolean(writtenText(raw)) !== local;
  return (
    isNot(argumentOf(leaf, 'remote_src'), false) ||
    isNot(argumentOf(leaf, 'copy'), true) ||
    leaf.context.moduleDefaults.length > 0
  );
}

function positionOfOption(leaf: Leaf, options: readonly string[]): Position | undefined {
  return options.map((option) => positionOfArgument(leaf, option)).find(Boolean) ?? leaf.position;
}

/**
 * Whether an earlier task probably creates the file: one that runs on the controller, and names the file or has a
 * templated target.
 */
export function mayBeCreated(name: string, earlier: readonly Visit[]): boolean {
  const stem = basename(name.split(' ')[0] ?? '').replace(/\..*/, '');
  return earlier.filter(runsOnController).some((visit) => {
    const { leaf } = visit;
    const target = writtenText(argumentOf(leaf, 'dest', 'path', 'cmd', FREE_FORM) ?? '');
    return (
      target !== '' && (target.includes(stem) || (name.startsWith('/') && target.includes('{{')) || isDelegated(visit))
    );
  });
}

/** Whether a task may leave files on the controller that it does not name, as a build or a checkout does. */
export function mayCreateUnnamedFiles(visit: Visit): boolean {
  const { module } = visit;
  // A bridged module declares no traits, so it might create anything.
  return (
    (module === undefined || module.runsCommand === true || module.mayCreateFiles === true) && runsOnController(visit)
  );
}

function runsOnController(visit: Visit): boolean {
  const { leaf, hostSets } = visit;
  const isLocal = ({ host }: SimilarHosts): boolean =>
    host.implicit || /^(?:localhost|127\.0\.0\.1)$/.test(host.name) || host.vars.get('ansible_connection') === 'local';
  return leaf.kind === 'task' && (isDelegated(visit) || hostSets.some(isLocal));
}

function isDelegated({ leaf, module }: Visit): boolean {
  const { delegate_to, connection } = leaf.context.keywords;
  return (
    module?.writesOnController === true ||
    delegate_to !== undefined ||
    connection !== undefined ||
    leaf.written.has('local_action')
  );
}
