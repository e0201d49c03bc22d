import { join } from 'node:path';
import { type Bridge, installAdvice, type PythonPlugin, pythonFilter, pythonLookup } from '../../../bridge/index.js';
import type { Settings } from '../../../config/index.js';
import type { TemplateError } from '../../../errors/index.js';
import { readBytes } from '../../../files/index.js';
import type { Filter, Lookup, Plugins, PluginTable, Templar } from '../../../template/index.js';
import { pluginFiles, withSubfolders } from './folders.js';

type Folders = Readonly<Record<keyof Plugins, readonly string[]>>;

/** Sends to the bridge the filters, tests and lookups that tsible lacks, and those that the project redefines. */
export class PythonTemplatePlugins {
  readonly #listed = new Set<string>();

  constructor(
    private readonly tables: Plugins,
    private readonly bridge: Bridge,
    private readonly templar: Templar,
  ) {
    for (const table of [tables.filters, tables.tests])
      table.fallback = (name) => pythonFilter(this.#plugin(table, name));
    tables.lookups.fallback = (name) => pythonLookup(this.#plugin(tables.lookups, name));
  }

  addConfigured({ filterPluginPath, testPluginPath, lookupPluginPath }: Settings): Promise<void> {
    return this.#add({
      filters: withSubfolders(filterPluginPath),
      tests: withSubfolders(testPluginPath),
      lookups: withSubfolders(lookupPluginPath),
    });
  }

  addOwner(directory: string): Promise<void> {
    return this.#add({
      filters: [join(directory, 'filter_plugins')],
      tests: [join(directory, 'test_plugins')],
      lookups: [join(directory, 'lookup_plugins')],
    });
  }

  /** The error that using this name would raise. Undefined if tsible or Ansible has the plugin. */
  async faultOf(kind: keyof Plugins, name: string): Promise<TemplateError | undefined> {
    const [table, { obstacle }] = [this.tables[kind], this.bridge];
    if (table.find(name) !== undefined && (obstacle === undefined || !this.isListed(kind, name))) return undefined;
    const isThere =
      obstacle === undefined &&
      (await this.bridge.ask({ operation: 'has-plugin', arguments: { kind: table.kind, name } }));
    const isPython = name.includes('.') || this.isListed(kind, name);
    return isThere ? undefined : table.unknown(name, installAdvice(name, isPython ? obstacle : undefined));
  }

  /** Whether one of the project's own Python files appears to define the plugin. */
  isListed(kind: keyof Plugins, name: string): boolean {
    return this.#listed.has(`${kind} ${name}`);
  }

  async #add(folders: Folders): Promise<void> {
    const filesOf = (kind: keyof Plugins) => folders[kind].flatMap((folder) => pluginFiles(folder, 'python'));
    const { lookups } = this.tables;
    for (const kind of ['filters', 'tests', 'lookups'] as const) {
      for (const name of filesOf(kind).flatMap(([stem, path]) => (kind === 'lookups' ? stem : namesListedIn(path))))
        this.#listed.add(`${kind} ${name}`);
    }
    for (const name of this.#overridden(
      lookups,
      filesOf('lookups').map(([name]) => name),
    ))
      lookups.add(pythonLookup(this.#plugin(lookups, name)));
    for (const kind of ['filters', 'tests'] as const) {
      const table = this.tables[kind];
      const names = this.#overridden(
        table,
        filesOf(kind).flatMap(([, path]) => namesListedIn(path)),
      );
      if (names.length === 0) continue;
      const own = await this.bridge
        .ask({ operation: 'own-plugins', arguments: { kind: table.kind, names } })
        .catch((error: unknown) => (this.bridge.obstacle === undefined ? Promise.reject(error) : names));
      for (const name of own) table.add(pythonFilter(this.#plugin(table, name)));
    }
  }

  /** The names that tsible also has. Without Ansible, using one is an error, because the two plugins may differ. */
  #overridden(table: PluginTable<Filter> | PluginTable<Lookup>, names: readonly string[]): string[] {
    return [...new Set(names)].filter((name) => table.find(name) !== undefined);
  }

  #plugin(table: PluginTable<Filter> | PluginTable<Lookup>, name: string): PythonPlugin {
    const { bridge, templar } = this;
    return { bridge, templar, kind: table.kind, name, unknown: (advice) => table.unknown(name, advice) };
  }
}

/**
 * The names that a file may define. The file is read as text, so that Python starts only if a name overrides one of
 * tsible's.
 */
function namesListedIn(path: string): string[] {
  const listing =
    /\bdef (?:filters|tests)\(.*\n(?:(?:[ \t].*)?\r?(?:\n|$))*/.exec(readBytes(path).toString())?.[0] ?? '';
  return listing.match(/(?<=['"])\w+(?=['"]\s*[:\]])|\b\w+(?=\s*=)/g) ?? [];
}
