import { dirname } from 'node:path';
import type { InventoryHost, VariableFolder } from '../inventory/index.js';
import { Dict, mergeVariables, type Raw } from '../values/index.js';
import { magicLayer, playbookPython, searchPathOf } from './magic.js';
import type { Place, RunSources } from './place.js';
import { layersFromRoles, layersInRole } from './role-layers.js';
import { type Layer, LayeredScope } from './scope.js';

interface Slot {
  readonly name: string;
  /** Weakest first. */
  layers(place: Place): readonly Layer[] | undefined;
}

interface InventorySlot {
  readonly name: string;
  /** Its name in the setting `precedence`, which orders the levels of groups. */
  readonly key?: string;
  layers(place: Place, host: InventoryHost): readonly Dict<Raw>[];
}

const beside = {
  inventory: ({ sources, withoutVariableFiles }: Place): readonly string[] =>
    withoutVariableFiles ? [] : sources.inventoryDirectories,
  playbook: playbookRoots,
};

/** Under `playbook_vars_root`, the folders of a task's roles and file take the place of the playbook's. */
export function playbookRoots({ sources, directory, context }: Place): readonly string[] {
  if (directory === undefined) return [];
  const { playbookVarsRoot } = sources.settings;
  if (playbookVarsRoot === 'top' || context === undefined) return [directory];
  const path = searchPathOf(context, dirname(context.files.at(-1) ?? `${directory}/.`));
  return playbookVarsRoot === 'bottom' ? path.slice(0, 1) : path;
}

/** The variables that the inventory defines for a group or host. */
function written(place: Place, folder: VariableFolder, { name, vars }: Pick<InventoryHost, 'name' | 'vars'>) {
  return [vars, ...place.sources.variableFiles.of(beside.inventory(place), folder, [name], 'inventory')];
}

const allFiles = (where: keyof typeof beside) => (place: Place) =>
  place.sources.variableFiles.of(beside[where](place), 'group_vars', ['all'], 'task');
const hostFiles = (where: keyof typeof beside) => (place: Place, host: InventoryHost) =>
  place.sources.variableFiles.of(beside[where](place), 'host_vars', [host.name], 'task');
const groupFiles = (where: keyof typeof beside) => (place: Place, host: InventoryHost) => {
  const names = place.sources.inventory.groupsOf(host).map(({ name }) => name);
  return place.sources.variableFiles.of(beside[where](place), 'group_vars', names, 'task');
};

/** The part of the table below that depends only on the inventory, and so is cached for each host. */
export const INVENTORY_PRECEDENCE: readonly InventorySlot[] = [
  {
    name: 'the group `all` in the inventory',
    key: 'all_inventory',
    layers: (place) => written(place, 'group_vars', place.sources.inventory.all),
  },
  {
    name: 'other groups in the inventory',
    key: 'groups_inventory',
    layers: (place, host) =>
      place.sources.inventory.groupsOf(host).flatMap((group) => written(place, 'group_vars', group)),
  },
  { name: '`group_vars/all` beside the inventory', key: 'all_plugins_inventory', layers: allFiles('inventory') },
  { name: '`group_vars/all` beside the playbook', key: 'all_plugins_play', layers: allFiles('playbook') },
  { name: 'other `group_vars` beside the inventory', key: 'groups_plugins_inventory', layers: groupFiles('inventory') },
  { name: 'other `group_vars` beside the playbook', key: 'groups_plugins_play', layers: groupFiles('playbook') },
  {
    name: 'the host in the inventory',
    layers: (place, host) => [...implicitInterpreter(place.sources, host), ...written(place, 'host_vars', host)],
  },
  { name: '`host_vars` beside the inventory', layers: hostFiles('inventory') },
  { name: '`host_vars` beside the playbook', layers: hostFiles('playbook') },
];

/** The levels in the order that the setting `precedence` gives them. One that it leaves out does not apply. */
export function inventorySlots({ sources }: Place): InventorySlot[] {
  const ofGroups = sources.settings.precedence.flatMap((name) =>
    INVENTORY_PRECEDENCE.filter(({ key }) => key === name),
  );
  return [...ofGroups, ...INVENTORY_PRECEDENCE.filter(({ key }) => key === undefined)];
}

export const THE_INVENTORY = 'the inventory';

/** Where variables come from, weakest first. */
export const PRECEDENCE: readonly Slot[] = [
  { name: "defaults of the play's roles", layers: ({ play }) => play && layersFromRoles(play).defaults },
  {
    name: "defaults of the task's role",
    layers: ({ context }) => context?.role && layersInRole(context.role).defaults,
  },
  { name: THE_INVENTORY, layers: (place) => place.host && inventoryLayers(place, place.host) },
  {
    name: '`inventory_hostname`, `inventory_hostname_short`, `group_names` and `ansible_facts`',
    layers: (place) => [magicLayer(place, 'host')],
  },
  {
    name: 'facts',
    layers: ({ sources, host }) =>
      host && [injected(sources.store(host.name).factVariables, sources.settings.injectFacts)],
  },
  { name: '`vars` and `vars_prompt` of the play', layers: ({ play }) => play?.vars },
  { name: '`vars_files`', layers: ({ varsFiles }) => varsFiles },
  { name: "vars of the play's roles", layers: ({ play }) => play && layersFromRoles(play).vars },
  { name: "vars of the task's role", layers: ({ context }) => context?.role && layersInRole(context.role).vars },
  {
    name: '`vars` of blocks, imports and the task',
    // These sets replace each other's variables, even under `hash_behaviour = merge`.
    layers: ({ context, sources }) =>
      context && (sources.settings.hashBehaviour === 'merge' ? [mergeVariables(context.vars)] : context.vars),
  },
  { name: '`include_vars`', layers: ({ sources, host }) => host && [sources.store(host.name).included] },
  { name: '`set_fact` and `register`', layers: ({ sources, host }) => host && [sources.store(host.name).runtime] },
  { name: 'role parameters', layers: ({ context }) => context?.role && layersInRole(context.role).params },
  { name: '`vars` and loop variables of dynamic includes', layers: ({ context }) => context?.includeVars },
  { name: 'extra variables', layers: ({ sources, withoutExtraVars }) => (withoutExtraVars ? [] : [sources.extraVars]) },
  { name: 'other magic variables', layers: (place) => [magicLayer(place, 'run')] },
];

/** A delegate that the inventory lacks is implicit too, but is not the controller. */
function implicitInterpreter(sources: RunSources, host: InventoryHost): Dict<Raw>[] {
  const isController = host.implicit && sources.inventory.host(host.name) === host;
  return isController ? [Dict.of<Raw>(['ansible_python_interpreter', playbookPython(sources)])] : [];
}

/** `ansible_local` is a variable even where other facts are not. */
function injected(facts: Dict, injectsAll: boolean): Dict {
  const local = facts.get('ansible_local');
  return injectsAll ? facts : new Dict(local === undefined ? [] : [['ansible_local', local]]);
}

export function scopeAt(place: Place): LayeredScope {
  const layers: Layer[] = [];
  for (const slot of PRECEDENCE) layers.push(...(slot.layers(place) ?? []));
  return new LayeredScope(layers, place.sources.settings.hashBehaviour === 'merge');
}

export function inventoryLayers(place: Place, host: InventoryHost): readonly Dict<Raw>[] {
  const byHost = place.sources.inventory.cached(
    `layers ${place.withoutVariableFiles} ${place.sources.variableFiles.plugins.ordered.length} ${playbookRoots(place).join('\0')}`,
    () => new Map<InventoryHost, readonly Dict<Raw>[]>(),
  );
  const layers =
    byHost.get(host) ??
    inventorySlots(place)
      .flatMap((slot) => slot.layers(place, host))
      .filter(({ size }) => size > 0);
  byHost.set(host, layers);
  return layers;
}
