import { dirname, extname, join, resolve } from 'node:path';
import { withoutBuiltin } from '../ansible-syntax/index.js';
import type { Settings } from '../config/index.js';
import { ParseError, TsibleError } from '../errors/index.js';
import { exists, expandHome, isDirectory, isExecutable, listDirectory, positionOf, readBytes } from '../files/index.js';
import { type EnvironmentVariables, expandVariables } from '../text/index.js';
import { Dict, type Raw, regex } from '../values/index.js';
import { Inventory } from './inventory.js';
import { readConstructed } from './sources/constructed.js';
import { readIniInventory } from './sources/ini.js';
import { readPluginInventory } from './sources/plugin.js';
import { readInventoryScript } from './sources/script.js';
import { addHosts, type SourceContext } from './sources/source.js';
import { readYamlInventory } from './sources/yaml.js';

const NOT_SOURCES = /^\.|^(?:host_vars|group_vars|vars_plugins)$/;

export function emptyInventory(settings: Settings, warn: SourceContext['warn']): Inventory {
  return new Inventory({
    mergeHashes: settings.hashBehaviour === 'merge',
    groupName(name) {
      const valid = name.replace(/^[\d\W]|\W/g, '_');
      if (valid === name || settings.validGroupNames === 'ignore') return name;
      if (settings.validGroupNames === 'never') {
        warn('Invalid characters were found in group names but not replaced.');
        return name;
      }
      if (settings.validGroupNames === 'always') warn('Invalid characters were found in group names and replaced.');
      return valid;
    },
  });
}

/** An `-i` as an absolute path, unless it is a list of hosts. */
export function resolveSource(source: string, cwd: string, env: EnvironmentVariables): string {
  const path = resolve(cwd, expandHome(expandVariables(source, env), env.HOME));
  return source.includes(',') && !exists(path) ? source : path;
}

/** The folders whose `group_vars` and `host_vars` belong to the sources. One that repeats counts at its last place. */
export function sourceDirectories(sources: readonly string[]): string[] {
  const folders = sources.filter(exists).map((source) => (isDirectory(source) ? source : dirname(source)));
  return [...new Set(folders.toReversed())].reverse();
}

/** Reads the sources in order. As in Ansible, a file that cannot be read is a warning unless a setting says otherwise. */
export async function readSources(sources: readonly (string | Dict<Raw>)[], context: SourceContext): Promise<void> {
  const { settings } = context;
  let parsed = 0;
  const expand = (entry: string | Dict<Raw>): (string | Dict<Raw>)[] =>
    entry instanceof Dict ? [entry] : expandDirectory(entry, settings);
  for (const source of sources.flatMap(expand)) {
    try {
      await (source instanceof Dict ? readYamlInventory(source, context) : readSource(source, context));
      parsed++;
    } catch (error) {
      if (!(error instanceof TsibleError) || source instanceof Dict || error.code === 'limit') throw error;
      const { position, hint } = error;
      const message = `Unable to parse ${source} as an inventory source: ${error.message}`;
      if (settings.anyUnparsedIsFailed || error.code === 'plugin-unimplemented')
        throw new TsibleError(error.code, message, { position, hint });
      if (source !== '/etc/ansible/hosts' || exists(source)) context.warn(`${message} ${hint ?? ''}`.trim(), position);
    }
  }
  if (parsed > 0) return context.inventory.reconcile();
  if (settings.unparsedIsFailed)
    throw new TsibleError('inventory-unparsed', 'No inventory was parsed. Check the -i option and the settings.');
  if (settings.unparsedWarning) context.warn('No inventory was parsed, only implicit localhost is available.');
}

function expandDirectory(source: string, settings: Settings): string[] {
  if (!isDirectory(source)) return [source];
  const isIgnored = (name: string): boolean =>
    NOT_SOURCES.test(name) ||
    settings.inventoryIgnoreExtensions.some((extension) => name.endsWith(extension)) ||
    settings.inventoryIgnorePatterns.some((pattern) => regex(pattern).search(name) !== undefined);
  return listDirectory(source)
    .filter((name) => !isIgnored(name))
    .flatMap((name) => expandDirectory(join(source, name), settings));
}

async function readSource(source: string, context: SourceContext): Promise<void> {
  const { inventory } = context;
  const isHostList = source.includes(',') && !exists(source);
  const known = inventory.hosts.size;
  try {
    if (isHostList) requireEnabled(context, 'host_list', 'advanced_host_list');
    await (isHostList ? readHostList(source, inventory) : readFileSource(source, context));
  } finally {
    const origin = Dict.from<Raw>({ inventory_file: source, inventory_dir: isHostList ? null : dirname(source) });
    for (const host of [...inventory.hosts.values()].slice(known)) inventory.setVariables(host, origin);
  }
}

function readHostList(list: string, inventory: Inventory): void {
  for (const entry of list.split(',').map((name) => name.trim())) {
    if (entry !== '') addHosts(inventory, entry, inventory.ungrouped);
  }
}

async function readFileSource(path: string, context: SourceContext): Promise<void> {
  const bytes = readBytes(path);
  // A file copied from Windows is often executable without being a program.
  const isProgram = /^(?:#!|.ELF)/.test(bytes.toString('latin1', 0, 4));
  if (isProgram && isExecutable(path) && isEnabled(context, 'script')) return readInventoryScript(path, context);
  const extension = extname(path).toLowerCase();
  if (extension === '.toml') {
    requireEnabled(context, 'toml');
    return readPluginInventory(path, 'toml', context);
  }
  const source = context.loader.source(path, bytes);
  const readIni = (): void => {
    requireEnabled(context, 'ini');
    readIniInventory(source, context);
  };
  const looksLikeYaml = /^(?:\s*#.*\n|\s*\n)*(?:---|%YAML|\{|[^\s=[]+:\s*(?:[#{].*)?$)/m.exec(source.text)?.index === 0;
  const isYaml = extension === '' ? looksLikeYaml : context.settings.inventoryYamlExtensions.includes(extension);
  // The file of a plugin has one of these names, whatever the setting says.
  if (!isYaml && !/^\.ya?ml$/.test(extension)) return readIni();
  const content = context.loader.parse(source) ?? new Dict<Raw>();
  if (!(content instanceof Dict)) {
    const position = Array.isArray(content) ? positionOf(content) : undefined;
    if (typeof content === 'string' || /^\s*\[/.test(source.text)) return readIni();
    throw new ParseError('inventory-syntax', 'A YAML inventory must be a mapping of groups.', { position });
  }
  const plugin = content.get('plugin');
  if (typeof plugin !== 'string') {
    if (!isYaml) return readIni();
    requireEnabled(context, 'yaml');
    return readYamlInventory(content, context);
  }
  requireEnabled(context, plugin, 'auto');
  if (withoutBuiltin(plugin) !== 'constructed') return readPluginInventory(path, plugin, context, content);
  context.inventory.reconcile();
  return readConstructed(content, context);
}

function isEnabled({ settings }: SourceContext, plugin: string): boolean {
  const shortName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
  return settings.inventoryPlugins.some((name) => shortName(name) === shortName(plugin));
}

function requireEnabled(context: SourceContext, ...plugins: readonly string[]): void {
  if (plugins.some((plugin) => isEnabled(context, plugin))) return;
  throw new TsibleError(
    'inventory-disabled',
    `The inventory plugin '${plugins[0]}' is not in the setting enable_plugins.`,
  );
}
