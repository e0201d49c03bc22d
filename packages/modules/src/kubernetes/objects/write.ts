import { type Dict, ModuleError, param } from '@tsible/core/module';
import { type ApiClient, bodyOf, type Call, type Reply } from '../api/client.js';
import { textAt, valueAt, withField } from '../fields.js';
import { type K8sContext, suboptions } from '../params.js';
import { isSame, ownsTheSame } from './compare.js';
import { repeatsPortNumber, withProtocols } from './ports.js';
import type { Change, Target } from './target.js';
import { additivePatch, applyPatch, keepingStoredNulls, withRecord } from './three-way.js';

const serverSideParams = {
  field_manager: param.str({ required: true }),
  force_conflicts: param.bool({ default: false }),
};
const VERSION = ['metadata', 'resourceVersion'];
/** How often an object is read again because someone else has written it meanwhile. */
const MAX_READS = 5;

/** Brings one object to its manifest. Whether that is a change is settled before the write, whose reply may be lost. */
export async function write(context: K8sContext, api: ApiClient, target: Target): Promise<Change> {
  if (target.path === undefined && (context.params.apply || context.params.state === 'patched'))
    throw new ModuleError('manifest-invalid', 'metadata.name is missing.');
  let changed = false;
  for (let reads = 1; ; reads++) {
    const before = target.path === undefined ? undefined : await api.get(target.path);
    if (before === undefined && context.params.state === 'patched') {
      const [kind, name] = [target.resource.kind, textAt(target.definition, 'metadata', 'name')];
      context.warn(
        `resource 'kind=${kind},name=${name}' was not found but will not be created as 'state' parameter has been set to 'patched'`,
      );
      return { method: undefined, changed };
    }
    const { method, calls, manager } = await plan(context, target, before);
    const mayRead = reads < MAX_READS;
    const preview = before || context.checkMode ? await sendFirstSupported(api, calls, 'All') : undefined;
    if (preview && (context.checkMode || !refusesDryRun(preview))) {
      if (mayRead && isStale(preview, before)) continue;
      const after = bodyOf(preview);
      if (before && isSame(before, after, target.definition)) {
        // Who owns a field decides what later applies remove, so that is stored although no value changes.
        if (manager !== undefined && !context.checkMode && !ownsTheSame(before, after, manager))
          bodyOf(await sendFirstSupported(api, calls));
        return { method, changed, before, after: before };
      }
      if (context.checkMode) return { method, changed: true, before, after };
    }
    const reply = await sendFirstSupported(api, calls);
    changed ||= reply.repeated;
    if (mayRead && isRace(reply)) continue;
    const after = bodyOf(reply);
    return {
      method,
      changed: changed || before === undefined || !isSame(before, after, target.definition),
      before,
      after,
    };
  }
}

interface Plan {
  readonly method: Change['method'];
  /** Alternatives, in order of preference. */
  readonly calls: readonly Call[];
  /** The field manager of a server-side apply. */
  readonly manager?: string;
}

async function plan(context: K8sContext, target: Target, live: Dict | undefined): Promise<Plan> {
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
  if (apply) return { method: 'apply', calls: [merge('merge', pinned(applyPatch(live, whole)))] };
  if (force) return { method: 'replace', calls: [{ method: 'PUT', path, body: pinned(whole) }] };
  if (!mergeTypes?.length && repeatsPortNumber(definition))
    return { method: 'update', calls: [merge('merge', pinned(additivePatch(live, whole)))] };
  const types = mergeTypes?.length ? mergeTypes : ['strategic-merge', 'merge'];
  return { method: 'update', calls: types.map((type) => merge(type, definition)) };
}

/** Custom resources take no strategic merge. */
async function sendFirstSupported(api: ApiClient, [call, ...others]: readonly Call[], dryRun?: 'All'): Promise<Reply> {
  if (call === undefined) throw new Error('A plan has at least one call.');
  const reply = await api.send({ ...call, query: { ...call.query, dryRun } });
  return reply.status === 415 && others.length > 0 ? sendFirstSupported(api, others, dryRun) : reply;
}

/** The object was created or written since it was read, perhaps by our own request. A conflict of managers has causes. */
function isRace({ status, body }: Reply): boolean {
  return status === 409 && valueAt(body, 'details', 'causes') === undefined;
}

function isStale(preview: Reply, before: Dict | undefined): boolean {
  if (preview.status >= 300) return isRace(preview);
  return before !== undefined && textAt(preview.body, ...VERSION) !== textAt(before, ...VERSION);
}

/** An admission webhook with side effects. */
function refusesDryRun({ status, body }: Reply): boolean {
  return status === 400 && /does not support dry run/.test(textAt(body, 'message') ?? '');
}
