import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import type { Inventory, InventoryHost } from '../inventory/index.js';
import type { Context, Role } from '../playbook/index.js';
import { Assumed, compareText, Dict, NO_BASIS, type Raw, writtenText } from '../values/index.js';
import type { Place, RunSources } from './place.js';
import { dependenciesOf } from './role-layers.js';
import type { Layer } from './scope.js';

const names = (roles: readonly Role[]): string[] => roles.map(({ name }) => name);
const dependentNames = (roles: readonly Role[]): string[] => [...new Set(names(roles.flatMap(dependenciesOf)))];
const nonEmpty = (list: string[] | undefined): string[] | undefined => (list?.length ? list : undefined);

/** A plan follows the path of a real run. */
const CHECK_MODE_OF_PLAN = new Assumed(false, { ...NO_BASIS, differsFromCheckMode: true, readsCheckMode: true });

/** The variables that tsible sets itself. Each is computed only when read; `undefined` where it does not apply. */
export const MAGIC_VARIABLES: ReadonlyMap<string, (place: Place) => Raw | undefined> = new Map(
  Object.entries<(place: Place) => Raw | undefined>({
    inventory_hostname: ({ host }) => host?.name,
    inventory_hostname_short: ({ host }) => host && shortName(host.name),
    group_names: ({ sources, host }) => host && groupNames(sources.inventory, host),
    groups: ({ sources }) => groups(sources.inventory),
    hostvars: ({ sources, directory }) => sources.hostvars(directory),
    ansible_facts: ({ sources, host }) => host && sources.store(host.name).namespacedFacts,
    ansible_inventory_sources: ({ sources }) => [...sources.inventorySources],
    playbook_dir: ({ directory }) => directory,

    ansible_check_mode: ({ sources }) => (sources.choices.isPlan ? CHECK_MODE_OF_PLAN : sources.choices.checkMode),
    ansible_diff_mode: ({ sources }) => sources.choices.diffMode,
    ansible_limit: ({ sources }) => sources.choices.limit,
    ansible_run_tags: ({ sources }) => [...sources.choices.tags],
    ansible_skip_tags: ({ sources }) => [...sources.choices.skipTags],
    ansible_forks: ({ sources }) => sources.settings.forks,
    ansible_verbosity: ({ sources }) => sources.settings.verbosity,
    ansible_config_file: ({ sources }) => sources.settings.configFile ?? null,
    ansible_version: ({ sources }) => version(sources.settings.ansibleVersion),
    ansible_playbook_python: ({ sources }) => playbookPython(sources),

    ansible_play_name: ({ play, progress }) => progress?.name ?? (play && writtenText(play.keywords.get('name') ?? '')),
    ansible_play_hosts_all: ({ progress }) => progress?.allHosts(),
    ansible_play_hosts: ({ progress }) => progress?.liveHosts(),
    ansible_play_batch: ({ progress }) => progress?.liveBatch(),
    play_hosts: ({ progress }) => progress?.liveBatch(),
    ansible_current_hosts: ({ progress }) => progress?.currentHosts(),
    ansible_failed_hosts: ({ progress }) => progress?.failedHosts(),
    ansible_play_role_names: ({ play }) => play && names(play.roles),
    role_names: ({ play }) => play && names(play.roles),
    ansible_dependent_role_names: ({ play }) => play && dependentNames(play.roles),
    ansible_role_names: ({ play }) => play && [...new Set([...dependentNames(play.roles), ...names(play.roles)])],

    role_name: ({ context }) => context?.role?.shortName,
    role_path: ({ context }) => context?.role?.path,
    role_uuid: ({ context }) => context?.role && uuidOf(context.role),
    ansible_role_name: ({ context }) => context?.role?.name,
    ansible_collection_name: ({ context }) => context?.role && (context.role.collection ?? null),
    ansible_parent_role_names: ({ context }) => nonEmpty(context?.role && names(context.role.includers)),
    ansible_parent_role_paths: ({ context }) => nonEmpty(context?.role?.includers.map(({ path }) => path)),
    ansible_search_path: ({ context, directory }) =>
      context && directory ? searchPathOf(context, directory) : undefined,
    environment: ({ context }) => context && [...context.environment],
  }),
);

/**
 * These have the inventory's precedence, so a play can override them. The other magic variables cannot be overridden.
 */
const OF_HOST = new Set(['inventory_hostname', 'inventory_hostname_short', 'group_names', 'ansible_facts']);

export function magicLayer(place: Place, of: 'host' | 'run'): Layer {
  const compute = (name: string): Raw | undefined =>
    OF_HOST.has(name) === (of === 'host') ? MAGIC_VARIABLES.get(name)?.(place) : undefined;
  // A host's entry in `hostvars` can use `hostvars`, but does not list it: printing one would never end.
  const isListed = (name: string): boolean =>
    compute(name) !== undefined && (name !== 'hostvars' || place.play !== undefined);
  return { get: compute, keys: () => [...MAGIC_VARIABLES.keys()].filter(isListed) };
}

export function playbookPython(sources: RunSources): string {
  return sources.controllerPython() ?? '/usr/bin/python3';
}

/** The search path for a task's files: its role and the parent roles, its own directory, then the playbook's. */
export function searchPathOf({ role, files }: Context, directory: string): string[] {
  const roles = role === undefined ? [] : [role, ...role.parents.toReversed()];
  return [...new Set([...roles.map(({ path }) => path), ...files.slice(-1).map((file) => dirname(file)), directory])];
}

const lookupPaths = new WeakMap<Context, { readonly directory: string; readonly path: readonly string[] }>();

/** Lookups also try the role's `tasks` right after the role itself (`roles/files-from-a-subfolder`). */
export function lookupPathOf(context: Context, directory: string): readonly string[] {
  const known = lookupPaths.get(context);
  if (known?.directory === directory) return known.path;
  const first = context.role === undefined ? [] : [context.role.path, join(context.role.path, 'tasks')];
  const distinct = [...new Set([...first, ...searchPathOf(context, directory)])];
  const path = distinct.at(-1) === directory ? distinct : [...distinct, directory];
  lookupPaths.set(context, { directory, path });
  return path;
}

/** Derived from the role and its parameters, so that it is the same in a resumed run. */
function uuidOf({ key }: Role): string {
  return createHash('sha1')
    .update(key)
    .digest('hex')
    .replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}

function shortName(name: string): string {
  return /^[\d.]+$/.test(name) ? name : (name.split('.')[0] ?? name);
}

function groupNames(inventory: Inventory, host: InventoryHost): string[] {
  return inventory
    .groupsOf(host)
    .map(({ name }) => name)
    .sort(compareText);
}

function groups(inventory: Inventory): Dict {
  return inventory.cached(
    'groups',
    () => new Dict(Array.from(inventory.groups, ([name, group]) => [name, hostNames(inventory.members(group))])),
  );
}

const namesOfMembers = new WeakMap<readonly InventoryHost[], string[]>();

/** A group's member list is replaced, never mutated, so it can be the cache key. */
function hostNames(members: readonly InventoryHost[]): string[] {
  const known = namesOfMembers.get(members) ?? members.map(({ name }) => name);
  namesOfMembers.set(members, known);
  return known;
}

function version(full: string): Dict {
  const [major = 0, minor = 0, revision = 0] = full.split('.').map((part) => Number.parseInt(part, 10) || 0);
  return Dict.from({ string: full, full, major, minor, revision });
}
