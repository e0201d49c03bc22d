import { Dict, type ModuleError } from '@tsible/core/module';
import { type ApiClient, ApiError } from '../api/client.js';
import { Discovery, listObjects, mayBeCustom, type Resource, unknownKind } from '../api/discovery.js';
import { hasCondition, poll, type Readiness, timedOut } from '../api/wait.js';
import { dictsAt, textAt, valueAt } from '../fields.js';
import type { K8sContext } from '../params.js';
import { remove } from './remove.js';
import { matchesLabels } from './selectors.js';
import { type Change, namespaceRequired, type Target, targetOf, withGeneratedName } from './target.js';
import { write } from './write.js';

export interface Settled extends Change {
  /** Seconds of waiting. */
  readonly duration?: number;
  /** Why the object counts as failed, although it was written. */
  readonly error?: ModuleError;
}

const CRD = 'CustomResourceDefinition';
const FOUNDATIONS = ['Namespace', CRD];

/** Namespaces, then CRDs, then the rest as given. For a removal it is the other way round. */
export function inOrder<T extends { definition: Dict }>(items: readonly T[], isRemoval: boolean): T[] {
  const rank = ({ definition }: T): number =>
    [...FOUNDATIONS, undefined].findIndex((kind) => kind === undefined || kind === textAt(definition, 'kind'));
  return items.toSorted((a, b) => (isRemoval ? rank(b) - rank(a) : rank(a) - rank(b)));
}

/** Carries out one task's manifests, one at a time. */
export class Converger {
  readonly #discovery: Discovery;
  /** The namespaces and kinds that the task itself creates or deletes. */
  readonly #provided: Set<string>;

  constructor(
    private readonly context: K8sContext,
    private readonly api: ApiClient,
    private readonly isReady: Readiness,
    definitions: readonly Dict[],
  ) {
    this.#provided = new Set(definitions.flatMap(providedBy));
    this.#discovery = new Discovery(api);
  }

  /** A removal without a name stands for the objects that the task selects. */
  async expand(definition: Dict): Promise<Dict[]> {
    const { state, delete_all: all, label_selectors: labels } = this.context.params;
    if (state !== 'absent') return matchesLabels(definition, labels) ? [withGeneratedName(definition)] : [];
    if (textAt(definition, 'metadata', 'name') !== undefined) return [definition];
    if (!all && labels.length === 0) return [definition];
    const resource = await this.#find(definition);
    if (resource === undefined) return [];
    const namespace = textAt(definition, 'metadata', 'namespace');
    if (resource.namespaced && namespace === undefined) throw namespaceRequired(resource);
    return listObjects(this.api, resource, namespace, { labels });
  }

  async converge(definition: Dict): Promise<Settled> {
    const { params, checkMode } = this.context;
    const resource = await this.#find(definition);
    if (resource === undefined) return this.#withoutKind(definition);
    const target = targetOf(resource, definition);
    const change = params.state === 'absent' ? await remove(this.context, this.api, target) : await this.#write(target);
    return checkMode || target.path === undefined ? change : this.#settle(target.path, change);
  }

  #find(definition: Dict): Promise<Resource | undefined> {
    return this.#discovery.find(textAt(definition, 'apiVersion') ?? '', textAt(definition, 'kind') ?? '');
  }

  #withoutKind(definition: Dict): Change {
    const [apiVersion = '', kind] = [textAt(definition, 'apiVersion'), textAt(definition, 'kind')];
    const { params, checkMode } = this.context;
    const needed = `the kind ${apiVersion}.${kind}`;
    if (params.state === 'absent' && this.#provided.has(needed)) return { method: 'delete', changed: false };
    if (params.state !== 'absent' && checkMode && mayBeCustom(apiVersion)) return this.#pretend(definition, needed);
    throw unknownKind(apiVersion, kind);
  }

  async #write(target: Target): Promise<Change> {
    try {
      return await write(this.context, this.api, target);
    } catch (error) {
      const missing =
        error instanceof ApiError && error.reply.status === 404 ? valueAt(error.reply.body, 'details') : undefined;
      if (!this.context.checkMode || textAt(missing, 'kind') !== 'namespaces') throw error;
      return this.#pretend(target.definition, `the namespace ${textAt(missing, 'name')}`);
    }
  }

  /** A dry run stores nothing, so what depends on a new namespace or CRD cannot be tried. */
  #pretend(definition: Dict, needed: string): Change {
    if (!this.#provided.has(needed))
      this.context.warn(`The cluster lacks ${needed}. Check mode assumes that an earlier task creates it.`);
    this.#provided.add(needed);
    return { method: this.context.params.apply ? 'apply' : 'create', changed: true, after: definition };
  }

  async #settle(path: string, change: Change): Promise<Settled> {
    const { context, api } = this;
    const { before, after } = change;
    if (textAt(after, 'kind') === CRD) {
      const { done } = await poll(context, () => this.#isServed(path), Boolean);
      if (!done) return { ...change, error: timedOut('the server to establish it') };
    }
    if (!context.params.wait || (after ?? before) === undefined) return change;
    const isDone = (live: Dict | undefined): boolean =>
      after
        ? live !== undefined && this.isReady(live)
        : textAt(live, 'metadata', 'uid') !== textAt(before, 'metadata', 'uid');
    const { last, done, duration } = await poll(context, () => api.get(path), isDone);
    const waited = { ...change, duration, ...(after && last && { reply: last }) };
    return done ? waited : { ...waited, error: timedOut('resource') };
  }

  /** Discovery learns of a kind a moment after its CRD is established. */
  async #isServed(path: string): Promise<boolean> {
    const crd = (await this.api.get(path)) ?? new Dict();
    if (!hasCondition(crd, 'Established')) return false;
    for (const { apiVersion, kind } of kindsOf(crd)) {
      this.#discovery.forget(apiVersion);
      if ((await this.#discovery.find(apiVersion, kind)) === undefined) return false;
    }
    return true;
  }
}

function providedBy(definition: Dict): string[] {
  if (textAt(definition, 'kind') === 'Namespace') return [`the namespace ${textAt(definition, 'metadata', 'name')}`];
  return kindsOf(definition).map(({ apiVersion, kind }) => `the kind ${apiVersion}.${kind}`);
}

/** What a CRD serves. */
export function kindsOf(object: Dict | undefined): Pick<Resource, 'apiVersion' | 'kind'>[] {
  const [group, kind = ''] = [textAt(object, 'spec', 'group'), textAt(object, 'spec', 'names', 'kind')];
  if (textAt(object, 'kind') !== CRD) return [];
  const listed = dictsAt(object, 'spec', 'versions');
  const served = listed
    .filter((version) => valueAt(version, 'served') === true)
    .map((version) => textAt(version, 'name'));
  const versions = listed.length > 0 ? served : [textAt(object, 'spec', 'version')];
  return versions.map((version) => ({ apiVersion: `${group}/${version}`, kind }));
}
