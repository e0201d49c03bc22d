import { cpSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDirectory, listDirectory } from '../files/index.js';
import { at, type Context, galaxyError, textAt } from './context.js';
import { addressOf } from './download.js';
import { build, dependenciesIn, isBuilt, isCollection, type Manifest, readManifest, verify } from './manifest.js';
import type { CollectionRequirement } from './requirements.js';
import type { Server, Servers } from './server.js';
import { checkOut, isInside, localPath, unpack, unpackFrom } from './sources.js';
import type { Staging } from './staging.js';
import { compareVersions, isVersion } from './versions.js';

/** One version of a collection that could be used. */
export interface Candidate {
  readonly name: string;
  readonly version: string;
  /** Where it is, if it is installed already. */
  readonly installedAt?: string;
  dependencies(): Promise<readonly CollectionRequirement[]>;
  /** Fetches and verifies the collection, and returns its staging directory. */
  stage(): Promise<string>;
}

/** Finds collections: installed, on the servers, or at a requirement's source. Each query is cached. */
export class Candidates {
  readonly #found = new Map<string, Promise<Candidate[]>>();

  constructor(
    private readonly servers: Servers,
    private readonly staging: Staging,
    private readonly context: Context,
  ) {}

  installed(name: string): Candidate | undefined {
    const folder = this.context.settings.collectionsPath.map((root) => folderOf(root, name)).find(isCollection);
    return folder === undefined
      ? undefined
      : { ...candidateAt(folder, readManifest(folder, this.context)), installedAt: folder };
  }

  /** Newest first. If two servers have the same version, the earlier server is used. */
  published({ source: name, server: wanted }: CollectionRequirement): Promise<Candidate[]> {
    return this.#once([name, wanted], async () => {
      const releases = new Map<string, Candidate>();
      const path = `collections/${name.replace('.', '/')}/versions/?limit=100`;
      for await (const [server, entries] of this.servers.search(wanted, (each) => each.list('v3', path))) {
        for (const entry of entries) {
          const version = textAt(entry, 'version') ?? '';
          if (isVersion(version) && !releases.has(version)) releases.set(version, this.#release(server, name, version));
        }
      }
      return [...releases.values()].sort((a, b) => compareVersions(b.version, a.version));
    });
  }

  /** A repository or directory may hold several collections, one in each subdirectory. */
  from(wanted: CollectionRequirement): Promise<Candidate[]> {
    return this.#once([wanted.source, wanted.version], async () => {
      const root = await this.#fetch(wanted);
      const trees = isCollection(root)
        ? [root]
        : listDirectory(root)
            .map((name) => join(root, name))
            .filter(isCollection);
      if (trees.length === 0)
        throw galaxyError(
          'collection-invalid',
          `${wanted.source} is not a collection: it has no MANIFEST.json or galaxy.yml.`,
        );
      return trees.map((tree) => {
        const [manifest, folder] = [readManifest(tree, this.context), this.staging.fresh()];
        if (isBuilt(tree)) cpSync(tree, folder, { recursive: true, verbatimSymlinks: true });
        else build(tree, folder, manifest, this.context);
        verify(folder, manifest.name);
        return candidateAt(folder, manifest);
      });
    });
  }

  async #fetch({ type, source, version }: CollectionRequirement): Promise<string> {
    const { staging, context } = this;
    if (type === 'url') return unpackFrom(addressOf(source), {}, staging, context);
    if (type !== 'git') {
      const path = localPath(source, context);
      return isDirectory(path) ? realpathSync(path) : unpack(path, source, staging);
    }
    const [address = '', inner = ''] = source.split('#');
    const checkout = realpathSync(await checkOut(address, version, staging, context));
    const root = resolve(checkout, `./${inner}`);
    if (isDirectory(root) && isInside(checkout, realpathSync(root))) return realpathSync(root);
    throw galaxyError('collection-invalid', `${address} has no folder '${inner}'.`);
  }

  #release(server: Server, name: string, version: string): Candidate {
    let asked: ReturnType<Server['get']> | undefined;
    const details = (): ReturnType<Server['get']> =>
      (asked ??= server.get('v3', `collections/${name.replace('.', '/')}/versions/${version}/`));
    return {
      name,
      version,
      dependencies: async () => dependenciesIn(at(await details(), 'metadata')),
      stage: async () => {
        const [link, sha256] = [textAt(await details(), 'download_url'), textAt(await details(), 'artifact', 'sha256')];
        if (link === undefined)
          throw galaxyError('galaxy-answer', `${server.address} has no download for ${name} ${version}.`);
        const folder = await unpackFrom(
          addressOf(link, server.address),
          { access: server.access, sha256 },
          this.staging,
          this.context,
        );
        verify(folder, name);
        const found = readManifest(folder, this.context);
        if (found.name === name && found.version === version) return folder;
        throw galaxyError(
          'collection-invalid',
          `The archive of ${name} ${version} holds ${found.name} ${found.version}.`,
        );
      },
    };
  }

  #once(key: readonly unknown[], find: () => Promise<Candidate[]>): Promise<Candidate[]> {
    const found = this.#found.get(JSON.stringify(key)) ?? find();
    this.#found.set(JSON.stringify(key), found);
    return found;
  }
}

export function folderOf(root: string, name: string): string {
  return join(root.replace(/\/ansible_collections$/, ''), 'ansible_collections', ...name.split('.'));
}

function candidateAt(folder: string, { name, version, dependencies }: Manifest): Candidate {
  return { name, version, dependencies: async () => dependencies, stage: async () => folder };
}
