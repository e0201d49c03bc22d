// Resolves a module's name from the installed files, which spares the half second that Python takes to start.
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDirectory, isFile, listDirectory, readBytes } from '../files/index.js';

const TESTED_VERSION = /^__version__ = ['"]2\.(?:1[6-9]|20)\./m;
const MOST_REDIRECTS = 8;

type Kind = 'modules' | 'action';
/** The text of each section of a routing table. */
type Routing = Readonly<Record<Kind, string>>;

/** The directory that holds the `ansible` package of this Python, if it is where it is expected. */
export function sitePackagesOf(python: string): string | undefined {
  const lib = join(dirname(dirname(python)), 'lib');
  const found = listDirectory(lib)
    .filter((name) => /^python3[.\d]*$/.test(name))
    .flatMap((name) => ['site-packages', 'dist-packages'].map((folder) => join(lib, name, folder)))
    .filter((folder) => isFile(join(folder, 'ansible/release.py')));
  // conda links python3.1 to python3.12.
  return new Set(found.map((folder) => realpathSync(folder))).size === 1 ? found.sort().at(-1) : undefined;
}

/** Python must accept any other version before the run starts. */
export function hasTestedAnsible(sitePackages: string): boolean {
  return TESTED_VERSION.test(readBytes(join(sitePackages, 'ansible/release.py')).toString());
}

export class StaticRoutes {
  readonly #routingTables = new Map<string, Routing | undefined>();

  /** `roots` gives the directories that hold `ansible_collections`, in the order of search. */
  constructor(
    private readonly sitePackages: string,
    private readonly roots: () => readonly string[],
  ) {}

  /** The module's full name, after any redirects. Undefined if only Ansible can tell, or has something to warn of. */
  resolve(written: string): string | undefined {
    // A collection may send many modules to one action, so an action's redirect never renames a module.
    const module = this.#follow('modules', written, 0);
    return module === null ? (this.#follow('action', written, 0) ?? undefined) : module;
  }

  /** Null if the collection has neither a file nor a route of that kind and name. */
  #follow(kind: Kind, written: string, redirects: number): string | null | undefined {
    const [, collection = 'ansible.builtin', name] = /^(?:(\w+\.\w+)\.)?(\w+)$/.exec(written) ?? [];
    const place = name === undefined || redirects > MOST_REDIRECTS ? undefined : this.#placeOf(collection);
    const routing = place && this.#routingOf(place.routing);
    if (place === undefined || routing === undefined) return undefined;
    const [entry, ...others] = routing[kind].match(new RegExp(`^( +)["']?${name}["']?:.*(?:\\n\\1 .*)*`, 'gm')) ?? [];
    if (entry === undefined) return isFile(join(place[kind], `${name}.py`)) ? `${collection}.${name}` : null;
    const target = /^.*:\n +redirect: ([\w.]+)$/.exec(entry)?.[1];
    if (target === undefined || others.length > 0) return undefined;
    return this.#follow(kind, target, redirects + 1) ?? undefined;
  }

  #placeOf(collection: string): Record<Kind | 'routing', string> | undefined {
    if (collection === 'ansible.builtin') {
      const core = join(this.sitePackages, 'ansible');
      const routing = join(core, 'config/ansible_builtin_runtime.yml');
      return { routing, modules: join(core, 'modules'), action: join(core, 'plugins/action') };
    }
    const directory = [...this.roots(), this.sitePackages]
      .map((root) => join(root.replace(/\/ansible_collections$/, ''), 'ansible_collections', ...collection.split('.')))
      .find(isDirectory);
    if (directory === undefined) return undefined;
    const routing = join(directory, 'meta/runtime.yml');
    return { routing, modules: join(directory, 'plugins/modules'), action: join(directory, 'plugins/action') };
  }

  #routingOf(path: string): Routing | undefined {
    if (!this.#routingTables.has(path))
      this.#routingTables.set(path, routingIn(isFile(path) ? readBytes(path).toString() : ''));
    return this.#routingTables.get(path);
  }
}

/**
 * The routing of modules and actions, as text, because parsing the larger tables takes as long as starting Python.
 * Undefined if the file is not in plain block style.
 */
function routingIn(source: string): Routing | undefined {
  const text = source.replace(/^[ \t]*(?:#.*)?\r?\n|\r/gm, '');
  if (/\b(?:plugin_routing|modules|action)(?:["']:|: *[^\s#])/.test(text)) return undefined;
  const section = (kind: Kind): string =>
    text.match(new RegExp(`^( +)${kind}:.*(?:\\n\\1 .*)*`, 'gm'))?.join('\n') ?? '';
  return { modules: section('modules'), action: section('action') };
}
