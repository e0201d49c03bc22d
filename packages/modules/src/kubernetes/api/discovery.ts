import { type Dict, ModuleError, toText } from '@tsible/core/module';
import { dictsAt, listAt, textAt, valueAt } from '../fields.js';
import type { ApiClient } from './client.js';

/** A kind of object that the server has. */
export interface Resource {
  readonly apiVersion: string;
  readonly kind: string;
  readonly plural: string;
  readonly namespaced: boolean;

  readonly otherNames: readonly string[];
}

/** Asks only for the API groups that a task uses, once each. */
export class Discovery {
  readonly #known = new Map<string, readonly Resource[]>();

  constructor(private readonly api: ApiClient) {}

  /** A version without a group means the core group, or else any group that has that version of the kind. */
  async find(apiVersion: string, kind: string): Promise<Resource | undefined> {
    const resources = await this.#resources(apiVersion);
    const found =
      resources.find((resource) => resource.kind === kind) ??
      resources.find(({ otherNames }) => otherNames.includes(kind));
    if (found !== undefined || apiVersion.includes('/')) return found;
    const versions = dictsAt(await this.api.get('/apis'), 'groups').flatMap((group) => dictsAt(group, 'versions'));
    for (const version of versions.filter((entry) => textAt(entry, 'version') === apiVersion)) {
      const elsewhere = await this.find(textAt(version, 'groupVersion') ?? '/', kind);
      if (elsewhere !== undefined) return elsewhere;
    }
    return undefined;
  }

  async require(apiVersion: string, kind: string): Promise<Resource> {
    const resource = await this.find(apiVersion, kind);
    if (resource === undefined) throw unknownKind(apiVersion, kind);
    return resource;
  }

  forget(apiVersion: string): void {
    this.#known.delete(apiVersion);
  }

  async #resources(apiVersion: string): Promise<readonly Resource[]> {
    const resources = this.#known.get(apiVersion) ?? resourcesIn(await this.api.get(rootOf(apiVersion)), apiVersion);
    this.#known.set(apiVersion, resources);
    return resources;
  }
}

export function unknownKind(apiVersion: string, kind: string | undefined): ModuleError {
  return new ModuleError('kind-unknown', `no matches for kind "${kind}" in version "${apiVersion}"`, {
    hint: 'The server lacks its CRD, or does not serve this version.',
  });
}

function resourcesIn(list: Dict | undefined, apiVersion: string): Resource[] {
  const entries = dictsAt(list, 'resources').map((entry) => ({ entry, plural: textAt(entry, 'name') ?? '' }));
  return entries
    .filter(({ plural }) => !plural.includes('/'))
    .map(({ entry, plural }) => {
      const kind = textAt(entry, 'kind') ?? '';
      return {
        apiVersion,
        kind,
        plural,
        namespaced: valueAt(entry, 'namespaced') === true,
        otherNames: [plural, kind.toLowerCase(), ...listAt(entry, 'shortNames').map(toText)],
      };
    });
}

/** The group of a CRD must have a dot in its name. */
export function mayBeCustom(apiVersion: string): boolean {
  return /\..*\//.test(apiVersion);
}

function rootOf(apiVersion: string): string {
  return `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion.split('/').map(segment).join('/')}`;
}

/** The path of an object or, without a name, of its collection. */
export function pathOf({ apiVersion, plural, namespaced }: Resource, namespace?: string, name?: string): string {
  const scope = namespaced && namespace ? `/namespaces/${segment(namespace)}` : '';
  return `${rootOf(apiVersion)}${scope}/${plural}${name ? `/${segment(name)}` : ''}`;
}

/** A URL would resolve `.` and `..`, and so name another object or a whole collection. */
function segment(name: string): string {
  if (/^\.{0,2}$|\//.test(name)) throw new ModuleError('name-invalid', `'${name}' is not a valid name.`);
  return encodeURIComponent(name);
}

/** The server leaves `apiVersion` and `kind` out of the items of a list. */
export async function listObjects(
  api: ApiClient,
  resource: Resource,
  namespace: string | undefined,
  selectors: { readonly labels: readonly string[]; readonly fields?: readonly string[] },
): Promise<Dict[]> {
  const query = { labelSelector: selectors.labels.join(','), fieldSelector: selectors.fields?.join(',') };
  const items = dictsAt(await api.get(pathOf(resource, namespace), query), 'items');
  return items.map((item) => item.set('apiVersion', resource.apiVersion).set('kind', resource.kind));
}
