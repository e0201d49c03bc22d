import {
  type Dict,
  defineModule,
  dictFromPlain,
  type ModuleContext,
  ModuleError,
  type ModuleResult,
  param,
} from '@tsible/core/module';
import { ApiClient, ApiError } from './api/client.js';
import { Discovery, listObjects, pathOf, type Resource } from './api/discovery.js';
import { poll, readinessFor } from './api/wait.js';
import { hideFields } from './fields.js';
import { matchesLabels } from './objects/selectors.js';
import { labelOf } from './objects/target.js';
import { commonParams, GROUPS, UNIMPLEMENTED } from './params.js';
import { PlannedCluster } from './planned/cluster.js';

const infoParams = {
  ...commonParams,
  kind: param.str({ required: true }),
  field_selectors: param.list(param.str(), { default: [] }),
};

type Context = ModuleContext<typeof infoParams>;

export const k8sInfo = defineModule({
  name: 'kubernetes.core.k8s_info',
  aliases: ['community.kubernetes.k8s_info'],
  groups: GROUPS,
  checkMode: true,
  plans: true,
  neverChanges: true,
  params: infoParams,
  unimplemented: UNIMPLEMENTED,
  async run(context) {
    return gather(context).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
      const { kind, namespace, name } = context.params;
      const label = labelOf(dictFromPlain({ kind, metadata: { namespace, name } }));
      throw new ModuleError(error.code, `${label}: ${error.message}`, { hint: error.hint, result: error.result });
    });
  },
});

async function gather(context: Context): Promise<ModuleResult> {
  const { api_version: apiVersion, kind, name, wait, hidden_fields: hidden } = context.params;
  const isReady = await readinessFor(context);
  const api = await ApiClient.open(context);
  let resource: Resource | undefined;
  const readIfServed = async (): Promise<Dict[]> => {
    resource ??= await new Discovery(api).find(apiVersion, kind);
    return resource === undefined ? [] : read(context, api, resource);
  };
  const isDone = (found: readonly Dict[]): boolean => !wait || (found.length > 0 && found.every(isReady));
  const cluster = PlannedCluster.of(context, api);
  const { last, done, duration } = await poll(context, readIfServed, (found) => cluster !== undefined || isDone(found));
  const { namespace } = context.params;
  cluster?.noteRead({ ...(resource ?? { apiVersion, kind }), namespace, name }, last.length > 0);
  if (!isDone(last)) context.host.plan?.noteUnknown('A plan does not wait.');
  const unknown = `Failed to find API for resource with apiVersion "${apiVersion}" and kind "${kind}"`;
  if (!done) {
    const late = last.filter((object) => !isReady(object)).map(labelOf);
    const awaited = late.join(', ') || `${kind} ${name ?? 'objects'}`;
    throw new ModuleError(
      'wait-timeout',
      `Failed to gather information about ${awaited} even after waiting for ${duration} seconds`,
      { hint: resource === undefined ? `${unknown}.` : late.length === 0 ? 'Nothing matches.' : undefined },
    );
  }
  if (resource === undefined) return { changed: false, api_found: false, resources: [], msg: unknown };
  return { changed: false, api_found: true, resources: last.map((object) => hideFields(object, hidden)) };
}

async function read({ params }: Context, api: ApiClient, resource: Resource): Promise<Dict[]> {
  const { name, namespace, label_selectors: labels, field_selectors: fields } = params;
  if (!name) return listObjects(api, resource, namespace, { labels, fields });
  if (fields.length > 0 || (resource.namespaced && !namespace))
    return listObjects(api, resource, namespace, { labels, fields: [...fields, `metadata.name=${name}`] });
  const object = await api.get(pathOf(resource, namespace, name));
  return object && matchesLabels(object, labels) ? [object] : [];
}
