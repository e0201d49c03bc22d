// Connection and become plugins that cannot run, as far as the files tell.
import { TsibleError } from '../../errors/index.js';
import { type Leaf, leavesOf, type Playbook } from '../../playbook/index.js';
import { type Dict, parseBoolean, type Raw, toText } from '../../values/index.js';
import { inventoryLayers } from '../../vars/index.js';
import type { HostPluginKind } from '../project/plugins/host-plugins.js';
import type { Project } from '../project/project.js';
import type { StaticTaskView, Visit } from './visit.js';

/** The errors of the plugins that a task would use to reach its own host. */
export async function hostPluginFaults(project: Project, visit: Visit, view: StaticTaskView): Promise<TsibleError[]> {
  const { settings, hostPlugins } = project;
  const { keywords } = visit.leaf.context;
  if (visit.leaf.kind !== 'task' || visit.module?.controllerOnly || keywords.delegate_to !== undefined) return [];
  const chosen = async (
    name: 'connection' | 'become' | 'become_method',
    fallback: Raw,
  ): Promise<string | undefined> => {
    const value = await view.render(view.scope.get(`ansible_${name}`) ?? keywords[name]?.[0] ?? fallback);
    return value === undefined ? undefined : toText(value);
  };
  const becomes = parseBoolean((await chosen('become', settings.become)) ?? '') === true;
  const used: [HostPluginKind, string | undefined][] = [
    ['connection', await chosen('connection', settings.transport)],
    ['become', becomes ? await chosen('become_method', settings.becomeMethod) : undefined],
  ];
  const faults: TsibleError[] = [];
  for (const [kind, name] of used) {
    if (name === undefined || hostPlugins.isNative(kind, name)) continue;
    await hostPlugins
      .require(kind, name)
      .catch((error: unknown) => (error instanceof TsibleError ? faults.push(error) : Promise.reject(error)));
  }
  return faults;
}

/**
 * A quick test of whether a run names a connection or become plugin that tsible lacks. Only the first play's
 * `group_vars` and `host_vars` are read, because a play may write those of a later one.
 */
export function namesHostPlugin(project: Project, playbooks: readonly Playbook[]): boolean {
  const { settings, hostPlugins, inventory, variables } = project;
  const isForeign = (connection: Raw | undefined, method: Raw | undefined): boolean =>
    (typeof connection === 'string' && !hostPlugins.isNative('connection', connection)) ||
    (typeof method === 'string' && !hostPlugins.isNative('become', method));
  const setsForeign = (vars: Dict<Raw>): boolean =>
    isForeign(vars.get('ansible_connection'), vars.get('ansible_become_method'));
  const taskSetsForeign = ({ context: { keywords, vars } }: Leaf): boolean =>
    isForeign(keywords.connection?.[0], keywords.become_method?.[0]) || vars.some(setsForeign);
  const plays = playbooks.flatMap((playbook) => playbook.plays);
  if (
    isForeign(settings.transport, settings.becomeMethod) ||
    plays.some(({ keywords }) => isForeign(keywords.get('connection'), keywords.get('become_method'))) ||
    [variables.extraVars, ...plays.flatMap(({ vars }) => vars)].some(setsForeign) ||
    plays.some(({ sections }) => [...leavesOf(sections.flat())].some(taskSetsForeign)) ||
    plays.some(({ roles }) =>
      roles.flatMap((role) => [role.defaults, role.vars, role.entryVars, role.params]).some(setsForeign),
    ) ||
    [...inventory.groups.values(), ...inventory.hosts.values()].some(({ vars }) => setsForeign(vars))
  )
    return true;
  const [first] = plays;
  const pattern = first?.keywords.get('hosts');
  if (first === undefined || !project.varsPlugins.isEmpty || typeof pattern !== 'string') return false;
  try {
    const hosts = project.selection.hosts([pattern], { isQuiet: true });
    return hosts.some((host) =>
      inventoryLayers({ sources: variables, directory: first.directory }, host).some(setsForeign),
    );
  } catch (error) {
    // The play reports the same error when it starts.
    if (error instanceof TsibleError) return false;
    throw error;
  }
}
