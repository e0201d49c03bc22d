// Resolves a module's name from the installed files, which spares the half second that Python takes to start.
import { dirname, join } from 'node:path';
import { isDirectory, isFile, listDirectory, readBytes } from '../files/index.js';

const SUPPORTED_VERSION = /^__version__ = ['"]2\.(?:19|20)\./m;
const MOST_REDIRECTS = 8;

/** The directory that holds the `ansible` package of this Python, if it is where it is expected and is supported. */
export function sitePackagesOf(python: string): string | undefined {
  const lib = join(dirname(dirname(python)), 'lib');
  const found = listDirectory(lib)
    .filter((name) => /^python3[.\d]*$/.test(name))
    .flatMap((name) => ['site-packages', 'dist-packages'].map((folder) => join(lib, name, folder)))
    .filter((folder) => isFile(join(folder, 'ansible/release.py')));
  const [only] = found;
  if (only === undefined || found.length > 1) return undefined;
  return SUPPORTED_VERSION.test(readBytes(join(only, 'ansible/release.py')).toString()) ? only : undefined;
}

export class StaticRoutes {
  readonly #routingTables = new Map<string, string | undefined>();

  /** `roots` gives the directories that hold `ansible_collections`, in the order of search. */
  constructor(
    private readonly sitePackages: string,
    private readonly roots: () => readonly string[],
  ) {}

  /** The module's full name, after any redirects. Undefined if only Ansible can tell, or has something to warn of. */
  resolve(written: string, redirects = 0): string | undefined {
    const [, collection = 'ansible.builtin', name] = /^(?:(\w+\.\w+)\.)?(\w+)$/.exec(written) ?? [];
    const place = name === undefined || redirects > MOST_REDIRECTS ? undefined : this.#placeOf(collection);
    if (place === undefined) return undefined;
    const routing = this.#routingOf(place.routing);
    if (routing === undefined) return undefined;
    const entries = routing.match(new RegExp(`^( +)["']?${name}["']?:.*(?:\\n\\1 .*)*`, 'gm')) ?? [];
    const targets = new Set(entries.map((entry) => /^.*:\n +redirect: ([\w.]+)$/.exec(entry)?.[1]));
    const [target] = targets;
    if (targets.size > 0)
      return targets.size === 1 && target !== undefined ? this.resolve(target, redirects + 1) : undefined;
    return place.folders.some((folder) => isFile(join(folder, `${name}.py`))) ? `${collection}.${name}` : undefined;
  }

  #placeOf(collection: string): { routing: string; folders: string[] } | undefined {
    if (collection === 'ansible.builtin') {
      const core = join(this.sitePackages, 'ansible');
      return { routing: join(core, 'config/ansible_builtin_runtime.yml'), folders: [join(core, 'modules')] };
    }
    const directory = [...this.roots(), this.sitePackages]
      .map((root) => join(root.replace(/\/ansible_collections$/, ''), 'ansible_collections', ...collection.split('.')))
      .find(isDirectory);
    if (directory === undefined) return undefined;
    const folders = ['modules', 'action'].map((kind) => join(directory, 'plugins', kind));
    return { routing: join(directory, 'meta/runtime.yml'), folders };
  }

  #routingOf(path: string): string | undefined {
    if (!this.#routingTables.has(path)) this.#routingTables.set(path, isFile(path) ? moduleRoutingIn(path) : '');
    return this.#routingTables.get(path);
  }
}

/**
 * The routing of modules and actions, as text, because parsing the larger tables takes as long as starting Python.
 * Undefined if the file is not in plain block style.
 */
function moduleRoutingIn(path: string): string | undefined {
  const text = readBytes(path)
    .toString()
    .replace(/^[ \t]*(?:#.*)?\r?\n|\r/gm, '');
  if (/\b(?:plugin_routing|modules|action)(?:["']:|: *[^\s#])/.test(text)) return undefined;
  return text.match(/^( +)(?:modules|action):.*(?:\n\1 .*)*/gm)?.join('\n') ?? '';
}
