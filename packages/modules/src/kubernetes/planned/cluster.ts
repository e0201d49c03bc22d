import { hash } from 'node:crypto';
import {
  Dict,
  type HostPlan,
  type ModuleContext,
  type ModuleResult,
  type Params,
  type PlannedStates,
} from '@tsible/core/module';
import type { ApiClient } from '../api/client.js';
import {
  covers,
  isActive,
  isFoundationOf,
  labelOfPlace,
  mayBeFurniture,
  mayBeWritten,
  type Named,
  type Place,
  placeOf,
  placeOfObject,
} from './places.js';
import { diffText } from './text.js';

/** An object that an earlier task of the plan changes. */
export interface PlannedObject extends Write {
  readonly key: string;
  /** What the server has. */
  readonly before: Dict | undefined;
  /** What it will have. Its content means nothing unless `isKnown`. */
  readonly after: Dict | undefined;
  readonly isKnown: boolean;
}

interface Write {
  /** The task's `hidden_fields`. */
  readonly hidden?: readonly string[] | undefined;
  /** Equal for two requests that leave the same object. */
  readonly request?: string | undefined;
}

type Context = Pick<ModuleContext<Params>, 'host' | 'checkMode'> & { readonly params: object };

/** One task's view, under `--plan`, of what earlier tasks on any host will have done to its cluster. */
export class PlannedCluster {
  /** Why it is not known what the task does to one of its objects. */
  #doubt: { readonly reason: string; readonly key: string | undefined } | undefined;
  readonly #ownKeys = new Set<string>();
  readonly #id: string;

  private constructor(
    readonly plan: HostPlan,
    private readonly context: Context,
    private readonly access: ApiClient['access'],
  ) {
    // Hosts may reach one cluster by several addresses, or several by one, such as the loopback's.
    const { pem, server } = access;
    this.#id = pem?.ca ? `${hash('sha256', pem.ca.toString().trim())}${server.pathname}` : server.href;
  }

  static of(context: Context, api: ApiClient): PlannedCluster | undefined {
    return context.host.plan && new PlannedCluster(context.host.plan, context, api.access);
  }

  /** The answer becomes unknown if the task that changes it may not run. */
  find(place: Place): PlannedObject | undefined {
    const key = this.#keyOf(place);
    return this.plan.find('object', key) === undefined ? undefined : this.#entry(key);
  }

  /** The planned namespace of an object, and the planned CRD of its kind. */
  foundationsOf(place: Place): PlannedObject[] {
    const isNamespaced = place.namespace !== undefined;
    const found = this.#all().filter((one) => isFoundationOf(place, objectOf(one), { isNamespaced }));
    for (const { key } of found) this.plan.find('object', key);
    return found;
  }

  /** Whether the server's objects at this place may differ from those that a run would meet. */
  isTouched(place: Place): boolean {
    return this.#causeOfDifference(place, true) !== undefined;
  }

  /** For a task that gives what it has read to the playbook. */
  noteRead(named: Named, isFound: boolean): void {
    const place = placeOf(named);
    const cause = this.#causeOfDifference(place, named.namespaced ?? true) ?? this.#controllerOf(place, isFound);
    if (cause) this.plan.noteUnknown(`That task may change ${described(place)}.`, { kind: 'object', name: cause.key });
    if (!isFound || place.name === undefined) this.plan.noteAbsent('object', described(place));
  }

  /** For a task whose answer rests on the server not having more at this place. */
  noteAbsent(place: Place): void {
    const cause = this.#controllerOf(place, false);
    if (cause) this.noteDoubt(`That task may bring ${described(place)}.`, cause.key);
    this.plan.noteAbsent('object', described(place));
  }

  /** `key` is that of the planned object which is the cause. */
  noteDoubt(reason: string, key?: string): void {
    if (key === undefined || !this.#ownKeys.has(key)) this.#doubt ??= { reason, key };
  }

  /** For a write to what `isTouched`. The server can try it only on the object as it is now. */
  changeUnknown(place: Place): void {
    const cause = this.#causeOfDifference(place, true);
    this.noteDoubt(`The server cannot try this on ${described(place)} as that task leaves it.`, cause?.key);
    for (const [key, state] of this.context.checkMode ? [] : this.plan.all('object')) {
      if (state !== null && this.#isHere(key) && covers(place, placeOfObject(state.content)))
        this.plan.record('object', key, state, { ...state, isUnknown: true });
    }
  }

  /** Ends a task whose only object `isTouched`. */
  concludeUnknown(place: Place): ModuleResult {
    this.changeUnknown(place);
    this.conclude();
    return { changed: false };
  }

  /** Records a change that is sure. Undefined stands for no object. */
  record(place: Place, before: Dict | undefined, after: Dict | undefined, { hidden = [], request }: Write = {}): void {
    const key = this.#keyOf(place);
    this.#ownKeys.add(key);
    if (this.context.checkMode) return;
    const earlier = this.plan.all('object').has(key) ? this.#entry(key) : undefined;
    const original = earlier ? earlier.before : before;
    const allHidden = [...(earlier?.hidden ?? []), ...hidden];
    const state = (content: Dict): PlannedStates['object'] => ({
      label: labelOfPlace(placeOfObject(content)),
      server: this.access.server.host,
      content,
    });
    const next = after && { ...state(after), request, hidden: allHidden, diff: diffText(original, after, allHidden) };
    this.plan.record('object', key, original ? state(original) : null, next ?? null);
    if (isActive(place)) this.plan.noteSideEffects({ mayChangeAnything: true });
  }

  /** For an object that the server refuses, in a task that goes on. */
  noteRefusal(): void {
    const cause = this.#all().at(-1);
    if (cause) this.noteDoubt('The server refuses an object now, which that task may change.', cause.key);
  }

  /** Ends a task that writes. It is a change if one of its objects is, whatever becomes of the others. */
  conclude(): void {
    const { plan } = this;
    const { reason, key } = this.#doubt ?? {};
    const isChange = this.#ownKeys.size > 0;
    if (reason !== undefined && isChange) plan.noteMayFail(reason);
    else if (reason !== undefined)
      plan.noteUnknown(reason, key === undefined ? undefined : { kind: 'object', name: key });
    if (isChange) this.noteUnknownReply();
    if ('wait' in this.context.params && this.context.params.wait && isChange)
      plan.noteMayFail('Its objects must become ready in time.');
  }

  noteUnknownReply(): void {
    this.plan.noteUnknownResult("The server's reply is known only in a run.", ['result', 'results', 'duration']);
  }

  #causeOfDifference(place: Place, isNamespaced: boolean): PlannedObject | undefined {
    return this.#all().findLast((planned) => {
      const { before, after } = planned;
      const object = objectOf(planned);
      if (covers(place, placeOfObject(object))) return true;
      if (!isFoundationOf(place, object, { isNamespaced })) return false;
      const isNamespace = placeOfObject(object).kind === 'Namespace';
      return !isNamespace || after === undefined || (before === undefined && mayBeFurniture(place));
    });
  }

  #controllerOf(place: Place, isFound: boolean): PlannedObject | undefined {
    if (!mayBeWritten(place, isFound)) return undefined;
    return this.#all().findLast((planned) => isActive(placeOfObject(objectOf(planned))));
  }

  #all(): PlannedObject[] {
    const originals = this.plan.originals('object');
    return [...this.plan.all('object')].flatMap(([key, after]) => {
      const before = originals.get(key)?.content;
      if (!this.#isHere(key) || (before === undefined && after === null)) return [];
      return {
        key,
        before,
        after: after?.content,
        isKnown: !after?.isUnknown,
        request: after?.request,
        hidden: after?.hidden,
      };
    });
  }

  #entry(key: string): PlannedObject {
    return this.#all().find((one) => one.key === key) ?? { key, before: undefined, after: undefined, isKnown: true };
  }

  #isHere(key: string): boolean {
    return key.startsWith(`${this.#id} `);
  }

  #keyOf({ group, kind, namespace = '', name = '' }: Place): string {
    return [this.#id, group, kind, namespace, name].join(' ');
  }
}

export function objectOf({ before, after }: PlannedObject): Dict {
  return after ?? before ?? new Dict();
}

function described(place: Place): string {
  return place.name === undefined ? `objects of the kind ${place.kind}` : labelOfPlace(place);
}
