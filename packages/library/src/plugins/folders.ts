import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import type { OwnPlugins } from '@tsible/core';
import { ParseError, Position, reasonOf, type Source, TsibleError } from '@tsible/core/module';
import { engineFilter } from './filter.js';
import { defaultExportOf } from './import.js';
import { engineLookup } from './lookup.js';
import { engineModule } from './module.js';

type Folders = { readonly [Kind in keyof OwnPlugins]: readonly string[] };

/** As in Ansible, a file whose name starts with an underscore is a helper, not a plugin. */
const PLUGIN_FILE = /^[^._].*\.[cm]?js$/;

export function pluginFolders(owner: string): Folders {
  return {
    modules: [join(owner, 'library')],
    filters: [join(owner, 'filter_plugins')],
    lookups: [join(owner, 'lookup_plugins')],
  };
}

/** Loads the JavaScript plugins in these folders. The caller's `given` plugins come last, so they take precedence. */
export async function loadPlugins(folders: Folders, given: OwnPlugins): Promise<OwnPlugins> {
  return {
    modules: [...(await loadAll(folders.modules, engineModule)), ...given.modules],
    filters: [...(await loadAll(folders.filters, engineFilter)), ...given.filters],
    lookups: [...(await loadAll(folders.lookups, engineLookup)), ...given.lookups],
  };
}

async function loadAll<Definition, Plugin>(
  folders: readonly string[],
  adapt: (definition: Definition, where: string) => Plugin,
): Promise<Plugin[]> {
  const plugins: Plugin[] = [];
  for (const source of folders.toReversed().flatMap(sourcesIn)) {
    const exported = await defaultExportOf(source);
    const named = (one: unknown): unknown =>
      typeof one === 'object' && one !== null && !('name' in one) ? { name: parse(source.path).name, ...one } : one;
    try {
      for (const one of [exported].flat()) plugins.push(adapt(named(one) as Definition, 'default export'));
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      const position = new Position(source, Math.max(0, source.text.search(/export default|module\.exports/)));
      const hint =
        error.hint ?? "Export a definition, or a list of them. A file whose name starts with '_' is not loaded.";
      throw new ParseError('plugin-invalid', `The ${error.message}`, { position, hint });
    }
  }
  return plugins;
}

/** A file that starts with `#!` is a program for the host, and must not be imported on the controller. */
function sourcesIn(folder: string): Source[] {
  try {
    const names = existsSync(`${folder}/.`) ? readdirSync(folder).filter((name) => PLUGIN_FILE.test(name)) : [];
    const sources = names
      .sort()
      .map((name) => ({ path: join(folder, name), text: readFileSync(join(folder, name), 'utf8') }));
    return sources.filter(({ text }) => !text.startsWith('#!'));
  } catch (cause) {
    throw new TsibleError('file-unreadable', `Could not read the plugins in '${folder}': ${reasonOf(cause)}.`, {
      cause,
    });
  }
}
