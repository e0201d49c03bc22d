import { join } from 'node:path';
import { TsibleError } from '../../errors/index.js';
import { isDirectory, isFile, type Loader, listDirectory } from '../../files/index.js';
import type { Dict, Raw, Scope } from '../../values/index.js';

const RUN_STATE = ['hostvars', 'vars', 'play_hosts', 'ansible_facts', 'role_names'];
/** Gathered facts, and those that other built-in modules return. */
const FACTS =
  /^(?:ansible_|facter_|ohai_|getent_|discovered_|(?:services|packages|mount_points|aggregate_mounts|gather_subset|module_setup)$)/;
const NOT_SEARCHED = /^(?:\.|(?:group_vars|host_vars|roles|collections|node_modules|templates|files)$)/;
const DEEPEST_FOLDER = 3;
const MAY_DEFINE = /\w+(?=["']?\s*[:=])|(?<=(?:register|_var|name):\s*["']?)\w+/g;

/**
 * The variables that tasks may set, whose values are known only at run time. Including too many is safe: it can only
 * hide a finding.
 */
export class RunTimeVariables {
  readonly #names = new Set<string>();
  readonly #searched = new Set<string>();
  /** Something may set variables whose names cannot be known in advance. */
  hasUnknownNames = false;
  /** Tasks add hosts or groups. */
  changesInventory = false;
  /** A file that may be included brings in a role, and with it handlers. */
  mayAddRoles = false;

  constructor(
    private readonly loader: Loader,
    private readonly extraVars: Dict<Raw>,
  ) {}

  add(names: Iterable<string>): void {
    for (const name of names) this.#names.add(name);
  }

  /** Adds every name that the files in a directory might set. Used when a file is chosen at run time. */
  search(folder: string, depth = 0): void {
    if (this.#searched.has(folder) || depth > DEEPEST_FOLDER) return;
    this.#searched.add(folder);
    for (const name of listDirectory(folder).filter((entry) => !NOT_SEARCHED.test(entry))) {
      const path = join(folder, name);
      if (isDirectory(path)) this.search(path, depth + 1);
      else if (/\.(?:ya?ml|json|py|[cm]?js|sh)$|^[^.]*$/.test(name) && isFile(path)) this.#searchFile(path);
    }
  }

  /** Whether a task or the command line may set this name. */
  maySet(name: string): boolean {
    return this.#names.has(name) || this.extraVars.has(name);
  }

  /** Whether a task may see another value than the one in the files. */
  has(name: string, scope: Scope): boolean {
    if (this.extraVars.has(name)) return false;
    if (this.#names.has(name) || RUN_STATE.includes(name)) return true;
    if (name === 'groups' || name === 'group_names') return this.changesInventory;
    return FACTS.test(name) && scope.get(name) === undefined;
  }

  /** Wraps a scope so that a template fails as soon as it reads a variable that is not known yet. */
  guard(scope: Scope): Scope {
    return {
      get: (name) => {
        const raw = this.has(name, scope) ? undefined : scope.get(name);
        if (raw !== undefined || !(this.hasUnknownNames || this.has(name, scope))) return raw;
        throw new TsibleError('not-yet-known', `'${name}' is known only in a run.`);
      },
      names: () => scope.names(),
    };
  }

  #searchFile(path: string): void {
    try {
      const text = this.loader.read(path).toString();
      this.add(text.match(MAY_DEFINE) ?? []);
      this.mayAddRoles ||= /\b(?:include|import)_role\b/.test(text);
      this.hasUnknownNames ||= /\binclude_role\b/.test(text) && /\bpublic[:=] *(?:true|yes)/i.test(text);
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      this.hasUnknownNames = true;
    }
  }
}
