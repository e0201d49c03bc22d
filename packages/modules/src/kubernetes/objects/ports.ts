import { Dict, type Value } from '@tsible/core/module';
import { mayBeCustom } from '../api/discovery.js';
import { listAt, textAt, valueAt, withField } from '../fields.js';

const POD = ['spec', 'template', 'spec'];
const POD_SPECS = new Map([
  ['Pod', ['spec']],
  ['PodTemplate', ['template', 'spec']],
  ['CronJob', ['spec', 'jobTemplate', ...POD]],
  ...['DaemonSet', 'Deployment', 'Job', 'ReplicaSet', 'ReplicationController', 'StatefulSet'].map(
    (kind) => [kind, POD] as const,
  ),
]);

/** `protocol` is part of a port's merge key, and old servers merge before they fill in its default. */
export function withProtocols(definition: Dict): Dict {
  if (mayBeCustom(textAt(definition, 'apiVersion') ?? '')) return definition;
  const kind = textAt(definition, 'kind') ?? '';
  if (kind === 'Service') return editEach(definition, ['spec', 'ports'], withTcp);
  const pod = POD_SPECS.get(kind);
  if (pod === undefined) return definition;
  return ['containers', 'initContainers'].reduce(
    (edited, list) => editEach(edited, [...pod, list], (container) => editEach(container, ['ports'], withTcp)),
    definition,
  );
}

function withTcp(port: Dict): Dict {
  return textAt(port, 'protocol') === undefined && !port.has('$patch') ? withField(port, ['protocol'], 'TCP') : port;
}

function editEach(root: Dict, path: readonly string[], edit: (item: Dict) => Dict): Dict {
  if (!Array.isArray(valueAt(root, ...path))) return root;
  const items = listAt(root, ...path).map((item): Value => (item instanceof Dict ? edit(item) : item));
  return withField(root, path, items);
}
