import { join } from 'node:path';
import type { Settings } from '../config/index.js';
import { TsibleError } from '../errors/index.js';
import { isDirectory, isFile, type Loader } from '../files/index.js';
import { Dict, type Raw, writtenText } from '../values/index.js';
import { meetsRequirement } from './requires-ansible.js';

export interface CollectionMember {
  readonly collection: string;
  readonly name: string;
  readonly path: string;
}

/** The installed collections: those beside the playbook, then those on `collections_path`. */
export class Collections {
  constructor(
    private readonly roots: readonly string[],
    private readonly loader: Loader,
    private readonly settings: Settings,
    /** The roots beside Ansible itself. Finding them takes time, so they are tried last, and only for roles and playbooks. */
    private readonly sitePackages: () => readonly string[],
  ) {}

  /** A role by its full name, or by its short name in one of the collections in `search`. */
  role(name: string, search: readonly string[]): CollectionMember | undefined {
    return candidates(name, search)
      .map((full) => this.#member(full, 'roles', [''], isDirectory))
      .find((member) => member !== undefined);
  }

  playbook(name: string): CollectionMember | undefined {
    return this.#member(name.replace(/\.ya?ml$/, ''), 'playbooks', ['.yml', '.yaml'], isFile);
  }

  /** Whether an installed collection has a module or an action plugin of this full name. */
  hasModule(full: string): boolean {
    return ['modules', 'action'].some((kind) => this.#member(full, `plugins/${kind}`, ['.py', '', '.sh'], isFile));
  }

  /** The modules that `group/NAME` stands for in `module_defaults`; `undefined` if no collection defines it. */
  actionGroup(full: string, seen: readonly string[] = []): string[] | undefined {
    const [, collection = '', name = ''] = /^(\w+\.\w+)\.(.+)$/.exec(full) ?? [];
    const groups = seen.includes(full) ? undefined : this.#runtime(collection).get('action_groups');
    const members = groups instanceof Dict ? groups.get(name) : undefined;
    if (!Array.isArray(members)) return undefined;
    const qualify = (member: unknown): string =>
      String(member).includes('.') ? String(member) : `${collection}.${member}`;
    return members.flatMap((member) => {
      if (!(member instanceof Dict)) return [qualify(member)];
      const metadata = member.get('metadata');
      const extended = [(metadata instanceof Dict && metadata.get('extend_group')) || []].flat();
      return extended.flatMap((group) => this.actionGroup(qualify(group), [...seen, full]) ?? []);
    });
  }

  /** The name that a collection's `plugin_routing` gives a module instead, if any. A short one is sought in `search`. */
  redirect(name: string, search: readonly string[], seen: readonly string[] = []): string | undefined {
    for (const full of candidates(name, search).filter((candidate) => !seen.includes(candidate))) {
      const [, collection = '', short = ''] = /^(\w+\.\w+)\.(.+)$/.exec(full) ?? [];
      for (const kind of ['action', 'modules']) {
        const target = ['plugin_routing', kind, short, 'redirect'].reduce<Raw | undefined>(
          (node, key) => (node instanceof Dict ? node.get(key) : undefined),
          this.#runtime(collection),
        );
        if (typeof target === 'string') return this.redirect(target, [], [...seen, full]) ?? target;
      }
    }
    return undefined;
  }

  #runtime(collection: string): Dict<Raw> {
    return this.#runtimeIn(this.#directory(collection) ?? '/dev/null');
  }

  #runtimeIn(directory: string): Dict<Raw> {
    const path = join(directory, 'meta/runtime.yml');
    return isFile(path) ? this.loader.loadVariables(path) : new Dict();
  }

  #member(
    full: string,
    folder: string,
    extensions: readonly string[],
    accept: (path: string) => boolean,
  ): CollectionMember | undefined {
    const [, collection = '', name = ''] = /^(\w+\.\w+)\.([\w.-]+)$/.exec(full) ?? [];
    const isContent = collection !== '' && !folder.startsWith('plugins/');
    const directory =
      this.#directory(collection) ?? (isContent ? this.#directory(collection, this.sitePackages()) : undefined);
    if (directory === undefined) return undefined;
    const path = extensions.map((extension) => join(directory, folder, ...name.split('.')) + extension).find(accept);
    return path === undefined ? undefined : { collection, name, path };
  }

  #directory(collection: string, searched = this.roots): string | undefined {
    if (collection === '') return undefined;
    const roots = searched.map((root) =>
      root.endsWith('/ansible_collections') ? root : join(root, 'ansible_collections'),
    );
    const directory = roots.map((root) => join(root, ...collection.split('.'))).find(isDirectory);
    if (directory !== undefined && this.settings.collectionVersionMismatch === 'error')
      this.#checkVersion(collection, directory);
    return directory;
  }

  #checkVersion(collection: string, directory: string): void {
    const { ansibleVersion } = this.settings;
    const wanted = writtenText(this.#runtimeIn(directory).get('requires_ansible') ?? '');
    if (meetsRequirement(ansibleVersion, wanted)) return;
    throw new TsibleError(
      'collection-version',
      `Collection ${collection} does not support Ansible version ${ansibleVersion}.`,
      {
        hint: `It requires ${wanted}, and the setting collections_on_ansible_version_mismatch is 'error'.`,
      },
    );
  }
}

function candidates(name: string, search: readonly string[]): string[] {
  return /^\w+\.\w+\./.test(name) ? [name] : search.map((collection) => `${collection}.${name}`);
}

/** The collection that a file belongs to, judged by its path. */
export function collectionOf(path: string): string | undefined {
  return /.*\/ansible_collections\/(\w+)\/(\w+)\//.exec(path)?.slice(1).join('.');
}
