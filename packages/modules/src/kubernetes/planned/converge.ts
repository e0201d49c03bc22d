import { hash } from 'node:crypto';
import { type Dict, equals, repr } from '@tsible/core/module';
import type { ApiClient } from '../api/client.js';
import { Discovery, type Resource, unknownKind } from '../api/discovery.js';
import { isReady } from '../api/wait.js';
import { listAt, textAt, valueAt, withField } from '../fields.js';
import { Converger, kindsOf } from '../objects/converge.js';
import { remove } from '../objects/remove.js';
import { type Change, type Target, targetOf } from '../objects/target.js';
import { write } from '../objects/write.js';
import type { K8sContext } from '../params.js';
import { objectOf, type PlannedCluster, type PlannedObject } from './cluster.js';
import { mergedInto } from './merge.js';
import { CRD, labelOfPlace, mayBeFurniture, type Place, placeOfObject } from './places.js';

/** A deleted object of these kinds stays for a while. */
const SLOW_TO_GO = ['Pod', 'Namespace', CRD];
const UNCHANGED: Change = { method: undefined, changed: false };

/** Stands in for `Converger` under `--plan`. The server tries each object that no earlier task bears on. */
export class PlannedConverger {
  readonly #dryRun: K8sContext;
  readonly #discovery: Discovery;
  readonly #checked: Converger;
  /** The manifests whose names are drawn at random, each with the name that the report shows. */
  readonly #generated = new Map<Dict, string>();

  constructor(
    private readonly context: K8sContext,
    private readonly api: ApiClient,
    private readonly cluster: PlannedCluster,
    private readonly definitions: readonly Dict[],
  ) {
    this.#dryRun = { ...context, checkMode: true };
    this.#discovery = new Discovery(api);
    this.#checked = new Converger({ ...this.#dryRun, warn() {} }, api, isReady, []);
  }

  async expand(definition: Dict): Promise<Dict[]> {
    const { state, delete_all: all, label_selectors: labels } = this.context.params;
    const found = await this.#checked.expand(definition);
    if (textAt(definition, 'metadata', 'name') !== undefined) return found;
    const prefix = textAt(definition, 'metadata', 'generateName');
    if (state !== 'absent' && prefix) for (const one of found) this.#generated.set(one, `${prefix}?????`);
    if (state !== 'absent' || (!all && labels.length === 0)) return found;
    const place = placeOfObject(definition, await this.#served(definition));
    if (this.cluster.isTouched(place)) this.cluster.changeUnknown(place);
    this.cluster.noteAbsent(place);
    return found;
  }

  async converge(definition: Dict): Promise<Change> {
    const { cluster, context } = this;
    const served = await this.#served(definition);
    const foundations = cluster.foundationsOf(placeOfObject(definition, served));
    const resource = served ?? foundations.flatMap(({ after }) => resourceOf(after, definition))[0];
    if (resource === undefined) return this.#withoutKind(definition, foundations);
    const target = targetOf(resource, definition);
    const place = placeOfObject(target.definition, resource);
    if (target.path === undefined) return this.#checked.converge(definition);
    const gone = foundations.find(({ after }) => after === undefined);
    const isNew = foundations.some(({ before }) => before === undefined);
    const planned = cluster.find(place);
    if (
      gone !== undefined &&
      context.params.state === 'absent' &&
      planned?.after === undefined &&
      !(await this.api.get(target.path))
    )
      return UNCHANGED;
    if (gone !== undefined || (isNew && mayBeFurniture(place))) return this.#unknown(place);
    if (planned !== undefined) return this.#again(target, place, planned);
    const generated = this.#generated.get(definition);
    const change = isNew ? this.#untried(target) : await this.#try(target, place, foundations);
    if (change.before === undefined && generated === undefined) this.#noteAbsent(place, change);
    if (change.changed) this.#record(target, place, change, generated);
    return change;
  }

  #served(definition: Dict): Promise<Resource | undefined> {
    return this.#discovery.find(textAt(definition, 'apiVersion') ?? '', textAt(definition, 'kind') ?? '');
  }

  /** A task in check mode takes a missing kind or namespace to come from an earlier task, so it does in a plan too. */
  async #withoutKind(definition: Dict, foundations: readonly PlannedObject[]): Promise<Change> {
    const { checkMode, params } = this.context;
    if (checkMode) return this.#checked.converge(definition);
    if (params.state === 'absent' && foundations.length === 0 && this.#removesKind(definition)) return UNCHANGED;
    throw unknownKind(textAt(definition, 'apiVersion') ?? '', textAt(definition, 'kind'));
  }

  #removesKind(definition: Dict): boolean {
    return this.definitions.some((crd) => resourceOf(crd, definition).length > 0);
  }

  async #try(target: Target, place: Place, foundations: readonly PlannedObject[]): Promise<Change> {
    const { params, checkMode } = this.context;
    if (params.state === 'absent') return remove(this.#dryRun, this.api, target);
    // The old schema may drop or refuse the new fields.
    if (foundations.some((one) => placeOfObject(objectOf(one)).kind === CRD)) {
      const isMissing = target.path !== undefined && (await this.api.get(target.path)) === undefined;
      return isMissing ? this.#untried(target) : this.#unknown(place);
    }
    if (place.kind === 'Pod' && foundations.length > 0)
      this.cluster.plan.noteMayFail("The namespace's new labels must admit the pod.");
    return checkMode ? this.#checked.converge(target.definition) : write(this.#dryRun, this.api, target);
  }

  /** What becomes of an object that will not exist when the task starts. */
  #untried({ definition }: Target): Change {
    const { state, apply } = this.context.params;
    if (state !== 'present') return { method: state === 'absent' ? 'delete' : undefined, changed: false };
    this.cluster.plan.noteAssumption('The server must accept the objects that it cannot try before earlier changes.');
    return { method: apply ? 'apply' : 'create', changed: true, after: definition };
  }

  /** For an object that an earlier task changes. */
  #again(target: Target, place: Place, { before, after, isKnown, request }: PlannedObject): Change {
    const { state, apply, force, wait, label_selectors: labels, delete_options: options } = this.context.params;
    this.cluster.noteUnknownReply();
    if (after === undefined) {
      const lingers = SLOW_TO_GO.includes(place.kind) || listAt(before, 'metadata', 'finalizers').length > 0;
      if (lingers && (state !== 'absent' || options !== undefined)) return this.#unknown(place);
      const change = this.#untried(target);
      if (change.changed) this.#record(target, place, change);
      return change;
    }
    if (state === 'absent' && labels.length === 0) {
      this.cluster.record(place, after, undefined);
      return { method: 'delete', changed: true };
    }
    if (state === 'absent' || force || !isKnown) return this.#unknown(place);
    const isRepeat = request === this.#requestOf(target.definition);
    // An apply also removes fields, and may change who owns them.
    const merged = isRepeat ? after : apply ? undefined : mergedInto(after, target.definition);
    if (merged === undefined) return this.#unknown(place);
    const change: Change = { method: 'update', changed: !equals(merged, after), before: after, after: merged };
    if (change.changed) this.#record(target, place, change);
    else if (wait) this.cluster.plan.noteMayFail('Its objects must become ready in time.');
    return change;
  }

  #requestOf(definition: Dict): string {
    const { apply, force, server_side_apply = null, merge_type = [] } = this.context.params;
    return hash('sha256', repr([definition, apply, force, server_side_apply, [...merge_type]]));
  }

  #unknown(place: Place): Change {
    this.cluster.changeUnknown(place);
    return UNCHANGED;
  }

  /** No controller is taken to create what the playbook itself does. */
  #noteAbsent(place: Place, { changed }: Change): void {
    if (changed) this.cluster.plan.noteAbsent('object', labelOfPlace(place));
    else this.cluster.noteAbsent(place);
  }

  /** A new object is shown as its manifest, since a dry run makes up values such as a service's address. */
  #record({ definition }: Target, place: Place, { before, after }: Change, shownName?: string): void {
    const { state, hidden_fields: hidden } = this.context.params;
    const manifest = shownName ? withField(definition, ['metadata', 'name'], shownName) : definition;
    this.cluster.record(place, before, state === 'absent' ? undefined : before ? after : manifest, {
      hidden,
      request: this.#requestOf(definition),
    });
  }
}

/** The kind of a manifest, if this CRD serves it. */
function resourceOf(crd: Dict | undefined, definition: Dict): Resource[] {
  const [plural = '', isNamespaced] = [
    textAt(crd, 'spec', 'names', 'plural'),
    valueAt(crd, 'spec', 'scope') !== 'Cluster',
  ];
  return kindsOf(crd)
    .filter(
      ({ apiVersion, kind }) => apiVersion === textAt(definition, 'apiVersion') && kind === textAt(definition, 'kind'),
    )
    .map((served) => ({ ...served, plural, namespaced: isNamespaced, otherNames: [] }));
}
