import { statSync } from 'node:fs';
import { expandName, firstExisting, isFile, type Loader, searchCandidates } from '../files/index.js';
import type { EnvironmentVariables } from '../text/index.js';
import { Dict, mergeVariables, type Raw } from '../values/index.js';

/**
 * The files of `vars_files`. A task sees what an earlier one wrote to them (`variables/vars-files-as-they-are-now`).
 * Every task asks on every host, so a file is read again only if its status has changed.
 */
export class VarsFiles {
  readonly #candidates = new Map<string, readonly string[]>();
  readonly #known = new Map<string, { readonly status: string; readonly vars: Dict<Raw> }>();

  constructor(
    private readonly loader: Loader,
    private readonly env: EnvironmentVariables,
  ) {}

  /** The variables of the first of `names` that exists. */
  read(directory: string, names: readonly string[]): Dict<Raw> {
    const key = [directory, ...names].join('\0');
    const candidates =
      this.#candidates.get(key) ??
      names.flatMap((name) => searchCandidates([directory], 'vars', expandName(name, this.env)));
    this.#candidates.set(key, candidates);
    const path = firstExisting(candidates, names.join("' or '"), isFile);
    const stats = statSync(path, { throwIfNoEntry: false });
    const status = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    const known = this.#known.get(path);
    if (known?.status === status) return known.vars;
    const vars = this.#load(path);
    this.#known.set(path, { status, vars });
    return vars;
  }

  /** Unlike other files of variables, this kind may hold a list of mappings. */
  #load(path: string): Dict<Raw> {
    const content = this.loader.reload(path);
    const entries: readonly Raw[] = Array.isArray(content) ? content : [null];
    if (!entries.every((entry) => entry instanceof Dict)) return this.loader.loadVariables(path);
    const vars = mergeVariables(entries);
    this.loader.noteVariables(vars, this.loader.source(path));
    return vars;
  }
}
