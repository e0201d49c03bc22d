import {
  type ActionContext,
  convert,
  type Dict,
  defineAction,
  dictFromPlain,
  ModuleError,
  type PlainObject,
  param,
} from '@tsible/core/module';
import { ApiClient, bodyOf } from './api/client.js';
import { Discovery, listObjects, pathOf, type Resource } from './api/discovery.js';
import { isReady, poll } from './api/wait.js';
import { textAt, valueAt, withField } from './fields.js';
import { diffOf } from './objects/compare.js';
import { readDefinitions } from './objects/definitions.js';
import { explain, rethrowFor } from './objects/explain.js';
import { VERSION } from './objects/plan.js';
import { labelOf, namespaceRequired } from './objects/target.js';
import { MAX_READS } from './objects/write.js';
import { accessParams, GROUPS, k8sParams, UNIMPLEMENTED } from './params.js';
import { PlannedCluster } from './planned/cluster.js';
import { placeOfObject } from './planned/places.js';

const scaleParams = {
  ...accessParams,
  api_version: k8sParams.api_version,
  kind: param.str(),
  name: param.str(),
  namespace: param.str(),
  label_selectors: k8sParams.label_selectors,
  resource_definition: k8sParams.resource_definition,
  src: param.path(),
  replicas: param.int({ required: true }),
  current_replicas: param.int(),
  resource_version: param.str(),
  continue_on_error: param.bool({ default: false }),
  wait: param.bool({ default: true }),
  wait_sleep: param.int({ default: 5 }),
  wait_timeout: param.int({ default: 20 }),
};

type Context = ActionContext<typeof scaleParams>;

interface Workload {
  readonly path: string;
  readonly object: Dict;
}

interface Scaled extends PlainObject {
  readonly changed: boolean;
  readonly diff?: PlainObject | undefined;
}

export const k8sScale = defineAction({
  name: 'kubernetes.core.k8s_scale',
  aliases: ['community.kubernetes.k8s_scale'],
  groups: GROUPS,
  checkMode: true,
  plans: true,
  writesObjects: true,
  params: scaleParams,
  unimplemented: UNIMPLEMENTED,
  mutuallyExclusive: [['resource_definition', 'src']],
  async run(context) {
    const definitions = await readDefinitions(context);
    const api = await ApiClient.open(context);
    const discovery = new Discovery(api);
    const cluster = PlannedCluster.of(context, api);
    const workloads: Workload[] = [];
    for (const definition of definitions) {
      const resource = await discovery.require(
        textAt(definition, 'apiVersion') ?? '',
        textAt(definition, 'kind') ?? '',
      );
      const place = placeOfObject(definition, resource);
      if (cluster?.isTouched(place)) cluster.changeUnknown(place);
      else workloads.push(...(await select(context, api, resource, definition).catch(rethrowFor(definition))));
    }
    const results = await scaleEach(cluster ? { ...context, checkMode: true } : context, api, workloads);
    for (const [at, { object }] of workloads.entries()) {
      const after = withField(object, countField(object), context.params.replicas);
      if (results[at]?.changed) cluster?.record(placeOfObject(object), object, after);
    }
    cluster?.conclude();
    if (results.length <= 1)
      return { changed: false, result: {}, duration: context.params.wait ? 0 : undefined, ...results[0] };
    const diff = results.map((result) => result.diff).filter((entry) => entry !== undefined);
    return { changed: results.some(({ changed }) => changed), results, diff: diff.length > 0 ? diff : undefined };
  },
});

/** A manifest without a name stands for all that the selectors match. */
async function select({ params }: Context, api: ApiClient, resource: Resource, definition: Dict): Promise<Workload[]> {
  const [namespace, name] = ['namespace', 'name'].map((field) => textAt(definition, 'metadata', field));
  const labels = params.label_selectors;
  if (resource.namespaced && !namespace && (name || labels.length === 0)) throw namespaceRequired(resource);
  const objects = name
    ? [bodyOf(await api.send({ method: 'GET', path: pathOf(resource, namespace, name) }))]
    : await listObjects(api, resource, namespace, { labels });
  return objects.map((object) => ({
    object,
    path: pathOf(resource, textAt(object, 'metadata', 'namespace'), textAt(object, 'metadata', 'name')),
  }));
}

async function scaleEach(context: Context, api: ApiClient, workloads: readonly Workload[]): Promise<Scaled[]> {
  const results: Scaled[] = [];
  for (const workload of workloads) {
    try {
      results.push(await scale(context, api, workload));
    } catch (error) {
      if (!(error instanceof ModuleError)) throw error;
      const changed = error.result?.changed === true;
      const failure = explain(error, workload.object, { changed: results.some((result) => result.changed) });
      if (!context.params.continue_on_error || workloads.length === 1) throw failure;
      context.warn(failure.message);
      results.push({ changed, error: failure.message });
    }
  }
  return results;
}

async function scale(context: Context, api: ApiClient, { path, object }: Workload): Promise<Scaled> {
  const { params, checkMode, diffMode } = context;
  const field = countField(object);
  const outcome = await setCount(context, api, { path, object }, field);
  if (outcome === 'refused') return { changed: false };
  if (outcome === 'unchanged') return { changed: false, result: object };
  const expected = withField(object, field, params.replicas);
  const diff = diffMode ? diffOf(labelOf(object), object, expected, []) : undefined;
  if (checkMode) return { changed: true, result: expected, diff };
  const waits = params.wait && !isJob(object);
  const { last, done, duration } = await poll(
    context,
    async () => bodyOf(await api.send({ method: 'GET', path })),
    (live) => !waits || isScaled(live),
  );
  if (!done)
    throw new ModuleError('wait-timeout', 'Resource scaling timed out', { result: { changed: true, duration } });
  return { changed: true, result: last, duration: waits ? duration : undefined, diff };
}

/** The task's conditions are checked on one version of the object, and the write is tied to that version. */
async function setCount(
  context: Context,
  api: ApiClient,
  { path, object }: Workload,
  field: readonly string[],
): Promise<'changed' | 'unchanged' | 'refused'> {
  const { params, checkMode } = context;
  const countPath = isJob(object) ? path : `${path}/scale`;
  const isConditional = params.current_replicas !== undefined || params.resource_version !== undefined;
  let mayHaveWritten = false;
  for (let reads = 1; ; reads++) {
    // A custom resource may keep its count in any field, which only its scale tells.
    const live = reads === 1 && valueAt(object, ...field) !== undefined ? object : await api.get(countPath);
    if (live === undefined) throw new ModuleError('not-scalable', 'It has no replicas to scale.');
    const count = convert.int(valueAt(live, ...field) ?? 0);
    if (mayHaveWritten && count === params.replicas) return 'changed';
    const objection = objectionTo(context, count, textAt(live, ...VERSION));
    if (objection !== undefined) {
      const [kind, name, namespace] = [['kind'], ['metadata', 'name'], ['metadata', 'namespace']].map((at) =>
        textAt(object, ...at),
      );
      context.warn(`${objection} for object kind=${kind} name=${name} namespace=${namespace}.`);
      return 'refused';
    }
    if (count === params.replicas) return 'unchanged';
    const pin = dictFromPlain({ metadata: { resourceVersion: isConditional ? textAt(live, ...VERSION) : undefined } });
    const reply = await api.send({
      method: 'PATCH',
      path: countPath,
      query: { dryRun: checkMode ? 'All' : undefined },
      type: 'application/merge-patch+json',
      body: withField(pin, field, params.replicas),
    });
    mayHaveWritten ||= reply.repeated;
    if (reply.status === 409 && reads < MAX_READS) continue;
    bodyOf(reply);
    return 'changed';
  }
}

function objectionTo({ params }: Context, count: number, version: string | undefined): string | undefined {
  if (params.resource_version && params.resource_version !== version)
    return `expected resource version ${params.resource_version} does not match with actual ${version}`;
  if (params.current_replicas !== undefined && params.current_replicas !== count)
    return `current replicas ${params.current_replicas} does not match with actual ${count}`;
  return undefined;
}

function countField(object: Dict): string[] {
  return ['spec', isJob(object) ? 'parallelism' : 'replicas'];
}

function isJob(object: Dict): boolean {
  return textAt(object, 'kind') === 'Job' && textAt(object, 'apiVersion') === 'batch/v1';
}

function isScaled(object: Dict): boolean {
  if (!/^(?:ReplicaSet|ReplicationController)$/.test(textAt(object, 'kind') ?? '')) return isReady(object);
  const wanted = valueAt(object, 'spec', 'replicas');
  return ['replicas', 'readyReplicas'].every((counter) => (valueAt(object, 'status', counter) ?? 0) === wanted);
}
