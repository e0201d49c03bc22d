import { join } from 'node:path';
import { withoutBuiltin } from '../ansible-syntax/index.js';
import type { Settings } from '../config/index.js';
import { type Loader, listDirectory, variableFiles } from '../files/index.js';
import type { Dict, Raw } from '../values/index.js';

export type VariableFolder = 'group_vars' | 'host_vars';

/** `group_vars` and `host_vars`. Each folder is listed once, so a host without a file costs no system call. */
export class VariableFiles {
  readonly #stems = new Map<string, ReadonlySet<string>>();
  readonly #loaded = new Map<string, readonly Dict<Raw>[]>();

  /** Whether the files beside the inventory count as part of it, as they do under `run_vars_plugins = start`. */
  readonly joinInventory: boolean;
  /** Whether they, and those beside the playbook, have levels of precedence of their own, as by default. */
  readonly haveOwnLevels: boolean;
  readonly #extensions: readonly string[];

  constructor(
    private readonly loader: Loader,
    { varsPlugins, varsPluginStage, runVarsPlugins, yamlExtensions }: Settings,
  ) {
    const isEnabled = varsPlugins.some((name) => withoutBuiltin(name) === 'host_group_vars');
    const stage = varsPluginStage ?? (runVarsPlugins === 'start' ? 'inventory' : 'task');
    this.joinInventory = isEnabled && stage !== 'task';
    this.haveOwnLevels = isEnabled && stage !== 'inventory';
    this.#extensions = ['', ...yamlExtensions];
  }

  /** The sets of variables for one group or host, weakest first. */
  of(directories: readonly string[], folder: VariableFolder, name: string): Dict<Raw>[] {
    return directories.flatMap((directory) => this.#in(`${directory}/${folder}`, name));
  }

  #in(folder: string, name: string): readonly Dict<Raw>[] {
    if (!this.#stemsIn(folder).has(name)) return [];
    const key = join(folder, name);
    const sets =
      this.#loaded.get(key) ??
      variableFiles(folder, name, this.#extensions).map((path) => this.loader.loadVariables(path, { fresh: true }));
    this.#loaded.set(key, sets);
    return sets;
  }

  #stemsIn(folder: string): ReadonlySet<string> {
    const stems =
      this.#stems.get(folder) ??
      new Set(
        listDirectory(folder).flatMap((name) =>
          this.#extensions.flatMap((extension) =>
            name.endsWith(extension) ? name.slice(0, name.length - extension.length) : [],
          ),
        ),
      );
    this.#stems.set(folder, stems);
    return stems;
  }
}
