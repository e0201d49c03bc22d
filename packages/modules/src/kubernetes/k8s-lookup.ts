import { Dict, defineControllerLookup, type ModuleContext, ModuleError, param, type Value } from '@tsible/core/module';
import { contentOf } from '../shared/describe.js';
import { ApiClient, bodyOf } from './api/client.js';
import { Discovery, listObjects, pathOf } from './api/discovery.js';
import { dictsAt, textAt } from './fields.js';
import { flatten } from './objects/definitions.js';
import { accessParams, UNIMPLEMENTED } from './params.js';

const lookupParams = {
  ...accessParams,
  cluster_info: param.choice(['version', 'api_groups']),
  api_version: param.str({ default: 'v1' }),
  kind: param.str(),
  resource_name: param.str(),
  namespace: param.str(),
  label_selector: param.str(),
  field_selector: param.str(),
  resource_definition: param.raw(),
  src: param.path(),
};

type Context = ModuleContext<typeof lookupParams>;

export const k8sLookup = defineControllerLookup({
  name: 'kubernetes.core.k8s',
  aliases: ['community.kubernetes.k8s'],
  checkMode: true,
  readsObjects: true,
  params: lookupParams,
  unimplemented: UNIMPLEMENTED,
  mutuallyExclusive: [['resource_definition', 'src']],
  async run(context) {
    const api = await ApiClient.open(context);
    switch (context.params.cluster_info) {
      case 'version':
        return [Dict.of(['kubernetes', bodyOf(await api.send({ method: 'GET', path: '/version' }))])];
      case 'api_groups':
        return [['', ...dictsAt(await api.get('/apis'), 'groups').map((group) => textAt(group, 'name') ?? '')]];
      case undefined:
        return findObjects(context, api);
    }
  },
});

/** What a manifest says of the object wins over the options, and a name over the selectors. */
async function findObjects(context: Context, api: ApiClient): Promise<Value[]> {
  const { params } = context;
  const [manifest] = flatten(await readManifest(context));
  const kind = textAt(manifest, 'kind') ?? params.kind;
  if (!kind) throw new ModuleError('option-missing', "No kind is given, by 'kind', 'resource_definition' or 'src'.");
  const resource = await new Discovery(api).require(textAt(manifest, 'apiVersion') ?? params.api_version, kind);
  const name = textAt(manifest, 'metadata', 'name') ?? params.resource_name;
  const namespace = textAt(manifest, 'metadata', 'namespace') ?? params.namespace;
  const [labels, fields] = [[params.label_selector || []].flat(), [params.field_selector || []].flat()];
  if (!name) return listObjects(api, resource, namespace, { labels, fields });
  if (resource.namespaced && !namespace)
    return listObjects(api, resource, undefined, { labels: [], fields: [`metadata.name=${name}`] });
  const object = await api.get(pathOf(resource, namespace, name));
  return object === undefined ? [] : [object];
}

async function readManifest({ params: { src, resource_definition: definition }, host }: Context): Promise<Value> {
  if (src === undefined) return definition ?? null;
  const [file] = (await host.files.inspect([{ path: src, follow: true, contentUpTo: Number.POSITIVE_INFINITY }])).files;
  return contentOf(file).toString();
}
