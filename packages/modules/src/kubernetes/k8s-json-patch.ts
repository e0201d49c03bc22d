import {
  Dict,
  defineModule,
  dictFromPlain,
  equals,
  type ModuleContext,
  ModuleError,
  type ModuleResult,
  param,
} from '@tsible/core/module';
import { ApiClient, ApiError, bodyOf, type Reply } from './api/client.js';
import { Discovery, pathOf } from './api/discovery.js';
import { poll, readinessFor, timedOut } from './api/wait.js';
import { hideFields, textAt, valueAt } from './fields.js';
import { diffOf, isSame } from './objects/compare.js';
import { rethrowFor } from './objects/explain.js';
import { VERSION } from './objects/plan.js';
import { labelOf, namespaceRequired } from './objects/target.js';
import { MAX_READS, refusesDryRun } from './objects/write.js';
import { accessParams, commonParams, GROUPS, UNIMPLEMENTED, waitParams } from './params.js';
import { PlannedCluster } from './planned/cluster.js';
import { placeOf } from './planned/places.js';

const patchParams = {
  ...accessParams,
  api_version: commonParams.api_version,
  kind: param.str({ required: true }),
  name: param.str({ required: true }),
  namespace: param.str(),
  patch: param.list(param.dict(), { required: true }),
  hidden_fields: commonParams.hidden_fields,
  ...waitParams,
};

type Context = ModuleContext<typeof patchParams>;

interface Patched {
  readonly changed: boolean;
  readonly before: Dict;
  readonly after: Dict;
}

export const k8sJsonPatch = defineModule({
  name: 'kubernetes.core.k8s_json_patch',
  groups: GROUPS,
  checkMode: true,
  plans: true,
  writesObjects: true,
  params: patchParams,
  unimplemented: UNIMPLEMENTED,
  run(context) {
    const { kind, namespace, name, patch } = context.params;
    // The patch's values stand for those of a Secret, so that an error does not quote them.
    const data = new Dict(patch.flatMap(textsOf).map((text, index) => [index, text]));
    return patchAndWait(context).catch(rethrowFor(dictFromPlain({ kind, metadata: { namespace, name }, data })));
  },
});

function textsOf(operation: Dict): string[] {
  const value = valueAt(operation, 'value');
  return (value instanceof Dict ? value.values() : [value]).filter((item) => typeof item === 'string');
}

async function patchAndWait(context: Context): Promise<ModuleResult> {
  const { api_version: apiVersion, kind, namespace, name, wait, hidden_fields: hidden } = context.params;
  const isReady = await readinessFor(context);
  const api = await ApiClient.open(context);
  const resource = await new Discovery(api).require(apiVersion, kind);
  if (resource.namespaced && !namespace) throw namespaceRequired(resource);
  const path = pathOf(resource, namespace, name);
  const cluster = PlannedCluster.of(context, api);
  const place = placeOf({ ...resource, namespace, name });
  if (cluster?.isTouched(place)) return cluster.concludeUnknown(place);
  const { changed, before, after } = await patchOnce(cluster ? { ...context, checkMode: true } : context, api, path);
  if (changed) cluster?.record(place, before, after, { hidden });
  cluster?.conclude();
  const diff = context.diffMode && changed ? diffOf(labelOf(before), before, after, hidden) : undefined;
  if (!wait || context.checkMode || cluster) return { changed, result: hideFields(after, hidden), diff };
  const { last, done, duration } = await poll(
    context,
    () => api.get(path),
    (live) => live !== undefined && isReady(live),
  );
  if (!done) throw timedOut('resource', { changed, duration });
  return { changed, result: hideFields(last ?? after, hidden), duration, diff };
}

/** An operation such as adding to a list is not safe to repeat, so the patch is tied to the version that was read. */
async function patchOnce({ params, checkMode }: Context, api: ApiClient, path: string): Promise<Patched> {
  const read = async (): Promise<Dict> => bodyOf(await api.send({ method: 'GET', path }));
  const parts = partsNamedBy(params.patch);
  const isUnchanged = (first: Dict, second: Dict): boolean =>
    isSame(first, second, new Dict(parts.map(([field = '']) => [field, null])));
  // Controllers write other parts at any moment.
  const agreeInParts = (first: Dict, second: Dict): boolean =>
    parts.every((part) => equals(valueAt(first, ...part) ?? null, valueAt(second, ...part) ?? null));
  for (let reads = 1; ; reads++) {
    const before = await read();
    const pin = dictFromPlain({ op: 'replace', path: `/${VERSION.join('/')}`, value: textAt(before, ...VERSION) });
    const send = (dryRun?: 'All'): Promise<Reply> =>
      api.send({
        method: 'PATCH',
        path,
        query: { dryRun },
        type: 'application/json-patch+json',
        body: [...params.patch, pin],
      });
    const preview = await send('All');
    if (preview.status === 409 && reads < MAX_READS) continue;
    const expected = refusesDryRun(preview) && !checkMode ? undefined : patchedBy(preview);
    if (expected && isUnchanged(before, expected)) return { changed: false, before, after: before };
    if (expected && checkMode) return { changed: true, before, after: expected };
    const reply = await send();
    if (reply.repeated && reply.status >= 300) {
      const live = await read();
      if (expected && agreeInParts(expected, live)) return { changed: true, before, after: live };
      if (!agreeInParts(before, live)) throw outcomeUnknown();
    }
    if (reply.status === 409 && reads < MAX_READS) continue;
    const after = patchedBy(reply);
    return { changed: !isUnchanged(before, after), before, after };
  }
}

/** The parts of an object that a patch is about, such as `spec` or `metadata.labels`. */
function partsNamedBy(patch: readonly Dict[]): string[][] {
  const pointers = patch.flatMap((operation) => ['path', 'from'].flatMap((key) => textAt(operation, key) ?? []));
  return pointers.map((pointer) => pointer.split('/').slice(1, pointer.startsWith('/metadata/') ? 3 : 2));
}

/** The server gives no reason when it cannot carry an operation out. */
function patchedBy(reply: Reply): Dict {
  if (reply.status !== 422 || valueAt(reply.body, 'details', 'causes') !== undefined) return bodyOf(reply);
  const { code, message, result } = new ApiError(reply);
  throw new ModuleError(code, message, {
    result,
    hint: 'A test has failed, a path does not exist, or an op is unknown.',
  });
}

function outcomeUnknown(): ModuleError {
  return new ModuleError('outcome-unknown', 'The reply to the patch was lost, and the object has changed since.', {
    hint: 'See whether the patch is in place before you run the task again.',
  });
}
