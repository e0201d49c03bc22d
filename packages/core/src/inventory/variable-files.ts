import { join } from 'node:path';
import type { Settings } from '../config/index.js';
import { type Loader, listDirectory, variableFiles } from '../files/index.js';
import type { Dict, Raw } from '../values/index.js';

export type VariableFolder = 'group_vars' | 'host_vars';

/** At the `inventory` stage, variables count as part of the inventory. At `task` they have levels of their own. */
export type VarsStage = 'inventory' | 'task';

export interface VarsPlugin {
  readonly stages: readonly VarsStage[];
  of(directory: string, folder: VariableFolder, name: string): Dict<Raw>;
}

export interface VarsPlugins {
  /** Weakest first. The name stands for the files in `group_vars` and `host_vars`. */
  readonly ordered: readonly (VarsPlugin | 'host_group_vars')[];
}

/**
 * `group_vars`, `host_vars` and what vars plugins give. Each folder is listed once, so a host without a file costs no
 * system call.
 */
export class VariableFiles {
  readonly #stems = new Map<string, ReadonlySet<string>>();
  readonly #loaded = new Map<string, readonly Dict<Raw>[]>();
  readonly #stagesOfFiles: readonly VarsStage[];
  readonly #extensions: readonly string[];

  constructor(
    private readonly loader: Loader,
    { varsPluginStage, runVarsPlugins, yamlExtensions }: Settings,
    readonly plugins: VarsPlugins,
  ) {
    const stage = varsPluginStage ?? (runVarsPlugins === 'start' ? 'inventory' : 'task');
    this.#stagesOfFiles = stage === 'all' ? ['inventory', 'task'] : [stage];
    this.#extensions = ['', ...yamlExtensions];
  }

  /** The sets of variables for a host or for some groups, weakest first: by directory, then plugin, then name. */
  of(directories: readonly string[], folder: VariableFolder, names: readonly string[], stage: VarsStage): Dict<Raw>[] {
    const sets: Dict<Raw>[] = [];
    for (const directory of directories) {
      for (const plugin of this.plugins.ordered) {
        const isFiles = plugin === 'host_group_vars';
        if (!(isFiles ? this.#stagesOfFiles : plugin.stages).includes(stage)) continue;
        for (const name of names)
          sets.push(...(isFiles ? this.#in(`${directory}/${folder}`, name) : [plugin.of(directory, folder, name)]));
      }
    }
    return sets;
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
