import { fileURLToPath } from 'node:url';
import {
  type ProjectOptions as EngineOptions,
  Findings,
  namesHostPlugin,
  type OwnPlugins,
  type Playbook,
  Project,
  parseSlice,
  preflight,
  type Settings,
  someRoleNeedsBridge,
} from '@tsible/core';
import { type Dict, TsibleError, type Value } from '@tsible/core/module';
import { builtinModules, controllerLookups } from '@tsible/modules';
import { engineData, engineVariables } from '../boundary/data.js';
import { shippedLookup } from '../plugins/controller-lookup.js';
import { engineFilter } from '../plugins/filter.js';
import { loadPlugins, pluginFolders } from '../plugins/folders.js';
import { engineLookup } from '../plugins/lookup.js';
import { engineModule } from '../plugins/module.js';
import type { PlaybookOptions, RunPlaybookOptions } from '../types/options.js';
import type { Session } from './session.js';

/** The library is bundled into `dist`, beside `roles`. */
const SHIPPED_ROLES = fileURLToPath(new URL('../roles', import.meta.url));

/** The errors of a connection or become plugin that cannot run. */
export const HOST_PLUGIN_CODES = ['connection-unimplemented', 'become-unimplemented'];

type AnyOptions = Partial<RunPlaybookOptions>;

/** Converts the caller's options to the engine's. Their data is copied before the first `await`. */
export async function projectOptions(
  session: Session,
  options: AnyOptions,
  adjust?: (settings: Settings) => Settings,
): Promise<EngineOptions> {
  const { inventory, extraVars = [], limit, forks, modules = [], filters = [], lookups = [] } = options;
  const short = Object.entries({ forks, journal: options.journal, journal_key_file: options.journalKeyFile });
  const settings = { ...options.settings, ...Object.fromEntries(short.filter(([, value]) => value !== undefined)) };
  const own = {
    inventory:
      inventory === undefined
        ? undefined
        : [inventory]
            .flat()
            .map((source) => (typeof source === 'string' ? source : (engineData(source, 'options.inventory') as Dict))),
    extraVars: [extraVars]
      .flat()
      .map((vars) => (typeof vars === 'string' ? vars : engineVariables(vars, 'options.extraVars'))),
    // An empty list selects no host, whereas an empty pattern would select all.
    limit: typeof limit === 'object' ? limit.join(',') || '!all' : limit,
    slice: options.slice === undefined ? undefined : parseSlice(options.slice),
    tags: tagsOf(options.tags),
    skipTags: tagsOf(options.skipTags),
    checkMode: options.check,
    diffMode: options.diff,
    flushCache: options.flushCache,
    modules: builtinModules,
    playbooks: [options.playbook ?? []].flat().filter((entry) => typeof entry === 'string'),
    atEnd: session.atEnd,
  };
  const given = {
    modules: modules.map((module, at) => engineModule(module, `options.modules[${at}]`)),
    filters: filters.map((filter, at) => engineFilter(filter, `options.filters[${at}]`)),
    lookups: lookups.map((lookup, at) => engineLookup(lookup, `options.lookups[${at}]`)),
  };
  const base = await session.begin({ ...options, settings }, adjust);
  const configured = await loadPlugins({ modules: base.settings.modulePath, filters: [], lookups: [] }, given);
  // Shipped lookups come first, so that a user's lookup of the same name overrides them.
  const plugins = { ...configured, lookups: [...controllerLookups.map(shippedLookup), ...configured.lookups] };
  const pluginsOf = (directory: string): Promise<OwnPlugins> => loadPlugins(pluginFolders(directory), given);
  return { ...base, ...own, plugins, pluginsOf, shippedRoles: [SHIPPED_ROLES], onEvent: session.dispatcher.emit };
}

/** Each returned source is a path or a list of plays. */
export function playbooksOf({ playbook }: PlaybookOptions): (string | Value[])[] {
  const entries = [playbook].flat();
  return entries.every((entry) => typeof entry === 'string')
    ? entries
    : [engineData(entries, 'options.playbook') as Value[]];
}

/** Loads all playbooks before any runs, so that an error in the last is found before the first changes a host. */
export async function loadPlaybooks(
  project: Project,
  sources: readonly (string | Value[])[],
  { requireModules = true } = {},
): Promise<Playbook[]> {
  const playbooks: Playbook[] = [];
  for (const source of sources) playbooks.push(await project.loadPlaybook(source, { requireModules }));
  return playbooks;
}

/**
 * Without the bridge, a plugin that could change a result must stop the run before its first task. One in a dynamically
 * included role, or a host's connection plugin, would be met only later. So if there may be one, the tasks are checked
 * first, as `--preflight` does.
 */
export async function checkPluginsAhead(
  project: Project,
  playbooks: readonly Playbook[],
  sources: readonly (string | Value[])[],
): Promise<void> {
  const { options, keyring, settings } = project;
  const directories = new Set(playbooks.flatMap(({ plays }) => plays.map(({ directory }) => directory)));
  const mayNeedBridge =
    [...directories].some((directory) => someRoleNeedsBridge(directory, settings)) ||
    namesHostPlugin(project, playbooks);
  if (!mayNeedBridge || project.bridge.obstacle === undefined) return;
  const refusals: Error[] = [];
  const onRefusal = (error: Error): void => void refusals.push(error);
  const copy = new Project({ ...options, onEvent() {}, onRefusal, isInert: true }, keyring);
  await copy.addConfiguredPlugins();
  await copy.readInventory();
  const findings = new Findings();
  await preflight(copy, sources, findings);
  if (refusals[0] !== undefined) throw refusals[0];
  const certain = findings
    .sorted()
    .find(({ severity, code }) => severity === 'error' && HOST_PLUGIN_CODES.includes(code));
  if (certain !== undefined) throw new TsibleError(certain.code, certain.message, { hint: certain.hint });
}

function tagsOf(tags: PlaybookOptions['tags'] = []): string[] {
  return [tags].flat().flatMap((text) => text.split(',').map((tag) => tag.trim()));
}
