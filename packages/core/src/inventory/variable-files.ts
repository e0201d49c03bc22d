import { join } from 'node:path';
import { type Loader, listDirectory, variableFiles } from '../files/index.js';
import type { Dict, Raw } from '../values/index.js';

export type VariableFolder = 'group_vars' | 'host_vars';

/** `group_vars` and `host_vars`. Each folder is listed once, so a host without a file costs no system call. */
export class VariableFiles {
  readonly #stems = new Map<string, ReadonlySet<string>>();
  readonly #loaded = new Map<string, readonly Dict<Raw>[]>();

  constructor(private readonly loader: Loader) {}

  /** The sets of variables for one group or host, weakest first. */
  of(directories: readonly string[], folder: VariableFolder, name: string): Dict<Raw>[] {
    return directories.flatMap((directory) => this.#in(`${directory}/${folder}`, name));
  }

  #in(folder: string, name: string): readonly Dict<Raw>[] {
    if (!this.#stemsIn(folder).has(name)) return [];
    const key = join(folder, name);
    const sets =
      this.#loaded.get(key) ??
      variableFiles(folder, name).map((path) => this.loader.loadVariables(path, { fresh: true }));
    this.#loaded.set(key, sets);
    return sets;
  }

  #stemsIn(folder: string): ReadonlySet<string> {
    const stems =
      this.#stems.get(folder) ??
      new Set(listDirectory(folder).flatMap((name) => [name, name.replace(/\.(?:ya?ml|json)$/, '')]));
    this.#stems.set(folder, stems);
    return stems;
  }
}
