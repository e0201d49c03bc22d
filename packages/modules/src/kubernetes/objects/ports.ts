import { Dict, type Value } from '@tsible/core/module';
import { mayBeCustom } from '../api/discovery.js';
import { dictAt, dictsAt, listAt, textAt, valueAt, withField } from '../fields.js';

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
  return editPortLists(definition, (owner) => editEach(owner, ['ports'], withTcp));
}

/** As a DNS server has port 53 for both UDP and TCP. A strategic merge knows a port by its number, and mixes the two up. */
export function repeatsPortNumber(definition: Dict): boolean {
  let repeats = false;
  editPortLists(definition, (owner) => {
    const ports = dictsAt(owner, 'ports').filter((port) => !port.has('$patch'));
    repeats ||= new Set(ports.map((port) => textAt(port, 'port') ?? textAt(port, 'containerPort'))).size < ports.length;
    return owner;
  });
  return repeats;
}

/** Edits each part of a built-in object that may have `ports`. */
function editPortLists(definition: Dict, edit: (owner: Dict) => Dict): Dict {
  if (mayBeCustom(textAt(definition, 'apiVersion') ?? '')) return definition;
  const kind = textAt(definition, 'kind') ?? '';
  if (kind === 'Service' && valueAt(definition, 'spec') instanceof Dict)
    return withField(definition, ['spec'], edit(dictAt(definition, 'spec')));
  const pod = POD_SPECS.get(kind);
  if (pod === undefined) return definition;
  return ['containers', 'initContainers'].reduce((edited, list) => editEach(edited, [...pod, list], edit), definition);
}

function withTcp(port: Dict): Dict {
  return textAt(port, 'protocol') === undefined && !port.has('$patch') ? withField(port, ['protocol'], 'TCP') : port;
}

function editEach(root: Dict, path: readonly string[], edit: (item: Dict) => Dict): Dict {
  if (!Array.isArray(valueAt(root, ...path))) return root;
  const items = listAt(root, ...path).map((item): Value => (item instanceof Dict ? edit(item) : item));
  return withField(root, path, items);
}
