import { join } from 'node:path';
import { TsibleError } from '../../errors/index.js';
import { isDirectory, isFile, type Loader, listDirectory } from '../../files/index.js';
import type { Dict, Raw, Scope } from '../../values/index.js';

const RUN_STATE = ['hostvars', 'vars', 'play_hosts', 'ansible_facts', 'role_names'];
/** Gathered facts, and those that other modules of Ansible's own give. */
const FACTS =
  /^(?:ansible_|facter_|ohai_|getent_|discovered_|(?:services|packages|mount_points|aggregate_mounts|gather_subset|module_setup)$)/;
const NOT_SEARCHED = /^(?:\.|(?:group_vars|host_vars|roles|collections|node_modules|templates|files)$)/;
const DEEPEST_FOLDER = 3;
const MAY_DEFINE = /\w+(?=["']?\s*[:=])|(?<=(?:register|_var|name):\s*["']?)\w+/g;

/** What only the run itself will tell: the variables that tasks may set. To take a name for one only costs a finding. */
export class Unknowns {
  readonly #names = new Set<string>();
  readonly #searched = new Set<string>();
  /** Something may set variables whose names nothing shows. */
  isOpen = false;
  /** Tasks add hosts or groups. */
  changesInventory = false;
  /** A file that may be included brings in a role, and so its handlers. */
  mayAddRoles = false;

  constructor(
    private readonly loader: Loader,
    private readonly extraVars: Dict<Raw>,
  ) {}

  add(names: Iterable<string>): void {
    for (const name of names) this.#names.add(name);
  }

  /** All that the files in a folder might set, for tasks or variables whose file is chosen at run time. */
  search(folder: string, depth = 0): void {
    if (this.#searched.has(folder) || depth > DEEPEST_FOLDER) return;
    this.#searched.add(folder);
    for (const name of listDirectory(folder).filter((entry) => !NOT_SEARCHED.test(entry))) {
      const path = join(folder, name);
      if (isDirectory(path)) this.search(path, depth + 1);
      else if (/\.(?:ya?ml|json|py|[cm]?js|sh)$|^[^.]*$/.test(name) && isFile(path)) this.#searchFile(path);
    }
  }

  /** Whether the value that the files give a variable may not be the one that a task will see. */
  has(name: string, scope: Scope): boolean {
    if (this.extraVars.has(name)) return false;
    if (this.#names.has(name) || RUN_STATE.includes(name)) return true;
    if (name === 'groups' || name === 'group_names') return this.changesInventory;
    return FACTS.test(name) && scope.get(name) === undefined;
  }

  /** A scope in which a template fails as soon as it reads what is not known yet. */
  guard(scope: Scope): Scope {
    return {
      get: (name) => {
        const raw = this.has(name, scope) ? undefined : scope.get(name);
        if (raw !== undefined || !(this.isOpen || this.has(name, scope))) return raw;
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
      this.isOpen ||= /\binclude_role\b/.test(text) && /\bpublic[:=] *(?:true|yes)/i.test(text);
    } catch (error) {
      if (!(error instanceof TsibleError)) throw error;
      this.isOpen = true;
    }
  }
}
