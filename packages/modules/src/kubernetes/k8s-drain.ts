import {
  Dict,
  defineModule,
  dictFromPlain,
  type ModuleContext,
  ModuleError,
  type ModuleResult,
  type ParamValues,
  param,
} from '@tsible/core/module';
import { ApiClient, bodyOf, type Reply } from './api/client.js';
import { listObjects, pathOf, type Resource } from './api/discovery.js';
import { poll, type WaitLimits } from './api/wait.js';
import { textAt, valueAt, withField } from './fields.js';
import { podsToRemove } from './objects/drain-pods.js';
import { rethrowFor } from './objects/explain.js';
import { accessParams, GROUPS, suboptions, UNIMPLEMENTED } from './params.js';
import { PlannedCluster } from './planned/cluster.js';
import { placeOf, placeOfObject } from './planned/places.js';

const drainParams = {
  ...accessParams,
  name: param.str({ required: true }),
  state: param.choice(['cordon', 'drain', 'uncordon'], { default: 'drain' }),
  pod_selectors: param.list(param.str(), { default: [], nullable: true, aliases: ['label_selectors'] }),
  delete_options: param.dict(),
};

const deleteParams = {
  force: param.bool({ default: false }),
  ignore_daemonsets: param.bool({ default: false }),
  delete_emptydir_data: param.bool({ default: false }),
  disable_eviction: param.bool({ default: false }),
  terminate_grace_period: param.int(),
  wait_timeout: param.int(),
  wait_sleep: param.int({ default: 5 }),
};

type Context = ModuleContext<typeof drainParams>;
type DeleteOptions = ParamValues<typeof deleteParams>;

const NODES: Resource = { apiVersion: 'v1', kind: 'Node', plural: 'nodes', namespaced: false, otherNames: [] };
const PODS: Resource = { apiVersion: 'v1', kind: 'Pod', plural: 'pods', namespaced: true, otherNames: [] };

export const k8sDrain = defineModule({
  name: 'kubernetes.core.k8s_drain',
  groups: GROUPS,
  checkMode: false,
  plans: true,
  writesObjects: true,
  params: drainParams,
  unimplemented: UNIMPLEMENTED,
  async run(context) {
    const { name, state, delete_options: given = new Dict() } = context.params;
    const options = await suboptions(context, 'delete_options', deleteParams, given);
    const api = await ApiClient.open(context);
    const node = await api.get(pathOf(NODES, undefined, name));
    const cluster = PlannedCluster.of(context, api);
    const place = placeOf({ ...NODES, name });
    if (cluster?.isTouched(place)) return cluster.concludeUnknown(place);
    if (node === undefined) throw new ModuleError('node-unknown', `Node ${name} not found.`);
    // A drain that would be refused stops here, before the node is cordoned.
    const pods = state === 'drain' ? podsToRemove(await listPods(context, api), options).pods : [];
    if (cluster)
      return planDrain(
        context,
        cluster,
        node,
        pods.filter((pod) => !isLeaving(pod, options)),
      );
    const marked = await mark(api, node, state !== 'uncordon');
    return state === 'drain' ? drain(context, api, options, marked) : marked;
  },
});

function planDrain(
  { params, host }: Context,
  cluster: PlannedCluster,
  node: Dict,
  pods: readonly Dict[],
): ModuleResult {
  const unschedulable = params.state !== 'uncordon';
  const isMarked = (valueAt(node, 'spec', 'unschedulable') ?? false) === unschedulable;
  if (!isMarked) cluster.record(placeOfObject(node), node, withField(node, ['spec', 'unschedulable'], unschedulable));
  for (const pod of pods) cluster.record(placeOfObject(pod), pod, undefined);
  if (pods.length > 0) host.plan?.noteAssumption('The disruption budgets must allow the evictions.');
  host.plan?.noteUnknownResult('A plan does not drain a node.', ['result']);
  cluster.conclude();
  return { changed: !isMarked || pods.length > 0, result: '' };
}

async function mark(api: ApiClient, node: Dict, unschedulable: boolean): Promise<{ changed: boolean; result: string }> {
  const name = textAt(node, 'metadata', 'name');
  const changed = (valueAt(node, 'spec', 'unschedulable') ?? false) !== unschedulable;
  if (changed) {
    const [path, body] = [pathOf(NODES, undefined, name), dictFromPlain({ spec: { unschedulable } })];
    bodyOf(await api.send({ method: 'PATCH', path, type: 'application/merge-patch+json', body }));
  }
  return {
    changed,
    result: `node ${name} ${changed ? '' : 'already '}marked ${unschedulable ? 'un' : ''}schedulable.`,
  };
}

/** The pods are listed again, since one may have been scheduled before the cordon. */
async function drain(
  context: Context,
  api: ApiClient,
  options: DeleteOptions,
  marked: { readonly changed: boolean; readonly result: string },
): Promise<ModuleResult> {
  const { pods, warnings } = podsToRemove(await listPods(context, api), options);
  for (const warning of warnings) context.warn(warning);
  const remaining = remainingTime(context, options);
  const due = pods.filter((pod) => !isLeaving(pod, options));
  for (const [index, pod] of due.entries()) {
    const { last } = await poll(
      remaining(),
      () => removePod(api, pod, options),
      // A disruption budget refuses with 429 until another pod is ready.
      ({ status }) => status !== 429,
    );
    await checkRemoval(last).catch(rethrowFor(pod, { changed: marked.changed || index > 0 }));
  }
  if (options.wait_timeout !== undefined && pods.length > 0) {
    const removed = new Set(pods.map(uidOf));
    const areGone = (live: readonly Dict[]): boolean => !live.some((pod) => removed.has(uidOf(pod)));
    const { done } = await poll(remaining(), () => listPods(context, api), areGone);
    if (!done) context.warn('timeout reached while pods were still running.');
  }
  return due.length === 0
    ? marked
    : { changed: true, result: `${marked.result} ${due.length} Pod(s) deleted from node.` };
}

function listPods({ params }: Context, api: ApiClient): Promise<Dict[]> {
  return listObjects(api, PODS, undefined, { labels: params.pod_selectors, fields: [`spec.nodeName=${params.name}`] });
}

/** One `wait_timeout` covers the whole drain. 0 is no limit, and without it nothing is waited for. */
function remainingTime({ signal }: Context, { wait_timeout: timeout, wait_sleep }: DeleteOptions): () => WaitLimits {
  const end = timeout === 0 ? Number.POSITIVE_INFINITY : performance.now() + (timeout ?? 0) * 1000;
  return () => ({ signal, params: { wait_sleep, wait_timeout: (end - performance.now()) / 1000 } });
}

/** A pod that is already being deleted needs another request only to shorten its grace period. */
function isLeaving(pod: Dict, { terminate_grace_period: wanted }: DeleteOptions): boolean {
  const current = valueAt(pod, 'metadata', 'deletionGracePeriodSeconds');
  return typeof current === 'number' && current <= (wanted ?? current);
}

function removePod(api: ApiClient, pod: Dict, options: DeleteOptions): Promise<Reply> {
  const [namespace, name] = ['namespace', 'name'].map((field) => textAt(pod, 'metadata', field));
  const path = pathOf(PODS, namespace, name);
  // A repeated request must not remove a successor of the same name.
  const deleteOptions = { gracePeriodSeconds: options.terminate_grace_period, preconditions: { uid: uidOf(pod) } };
  if (options.disable_eviction) return api.send({ method: 'DELETE', path, body: dictFromPlain(deleteOptions) });
  // With no apiVersion, a server takes the version of Eviction that it has.
  const body = dictFromPlain({ kind: 'Eviction', metadata: { namespace, name }, deleteOptions });
  return api.send({ method: 'POST', path: `${path}/eviction`, body });
}

/** The pod is gone if it is not found, or if the one of that name has another uid. */
async function checkRemoval(reply: Reply): Promise<void> {
  const isReplaced = reply.status === 409 && /\bUID\b/.test(textAt(reply.body, 'message') ?? '');
  if (reply.status !== 404 && !isReplaced) bodyOf(reply);
}

function uidOf(pod: Dict): string | undefined {
  return textAt(pod, 'metadata', 'uid');
}
