import { Dict, param, toText, type Value } from '@tsible/core/module';
import type { Call } from '../api/client.js';
import { mayBeCustom } from '../api/discovery.js';
import { valueAt, withField } from '../fields.js';
import { type K8sContext, suboptions } from '../params.js';
import { repeatsPortNumber, withProtocols } from './ports.js';
import { droppedStringData, withRemovals } from './string-data.js';
import type { Change, Target } from './target.js';
import { additivePatch, applyPatch, keepingStoredNulls, withRecord } from './three-way.js';

export interface Plan {
  readonly method: Change['method'];
  /** Alternatives, in order of preference. */
  readonly calls: readonly Call[];
  /** The field manager of a server-side apply. */
  readonly manager?: string;
}

const serverSideParams = {
  field_manager: param.str({ required: true }),
  force_conflicts: param.bool({ default: false }),
};
export const VERSION = ['metadata', 'resourceVersion'];
const DIRECTIVE = /^\$(?:patch|retainKeys|setElementOrder|deleteFromPrimitiveList)\b/;
const REVISION = ['metadata', 'annotations', 'deployment.kubernetes.io/revision'];

/** The requests that would bring the live object to its manifest. */
export async function plan(context: K8sContext, target: Target, live: Dict | undefined): Promise<Plan> {
  const { apply, force, server_side_apply: serverSide, merge_type: mergeTypes } = context.params;
  const { collection, path = collection, definition } = target;
  const patch = (type: string, body: Dict): Call => ({ method: 'PATCH', path, type: `application/${type}`, body });
  // A patch may name a port only to change another of its fields, and must then leave its protocol alone.
  const whole = withProtocols(definition);
  if (apply && serverSide) {
    const { field_manager, force_conflicts } = await suboptions(
      context,
      'server_side_apply',
      serverSideParams,
      serverSide,
    );
    const query = { fieldManager: field_manager, force: String(force_conflicts) };
    return { method: 'apply', calls: [{ ...patch('apply-patch+yaml', whole), query }], manager: field_manager };
  }
  if (live === undefined) {
    const body = apply ? withRecord(whole) : whole;
    return { method: apply ? 'apply' : 'create', calls: [{ method: 'POST', path: collection, body }] };
  }
  const merge = (type: string, body: Dict): Call => patch(`${type}-patch+json`, keepingStoredNulls(body, live));
  const pinned = (body: Dict): Dict =>
    withField(body, VERSION, valueAt(body, ...VERSION) ?? valueAt(live, ...VERSION) ?? null);
  if (apply) {
    const body = withRemovals(applyPatch(live, whole), droppedStringData(live, definition));
    return { method: 'apply', calls: [merge('merge', pinned(body))] };
  }
  if (force) return { method: 'replace', calls: [{ method: 'PUT', path, body: pinned(withRevision(whole, live)) }] };
  if (!mergeTypes?.length && repeatsPortNumber(definition))
    return { method: 'update', calls: [merge('merge', pinned(additivePatch(live, whole))), merge('merge', whole)] };
  const mayMerge = mayBeCustom(target.resource.apiVersion) || !hasDirective(definition);
  const types = mergeTypes?.length ? mergeTypes : ['strategic-merge', ...(mayMerge ? ['merge'] : [])];
  return { method: 'update', calls: types.map((type) => merge(type, definition)) };
}

/** A Deployment's controller would add its revision again, so every replacement would be a change. */
function withRevision(definition: Dict, live: Dict): Dict {
  const revision = valueAt(definition, ...REVISION) ?? valueAt(live, ...REVISION);
  return revision === undefined ? definition : withField(definition, REVISION, revision);
}

/** A merge patch would take a directive such as `$patch: delete` for data, and replace the list that holds it. */
function hasDirective(value: Value): boolean {
  if (Array.isArray(value)) return value.some(hasDirective);
  return value instanceof Dict && [...value].some(([key, item]) => DIRECTIVE.test(toText(key)) || hasDirective(item));
}
