// Which objects a change to one object bears on.
import type { Dict } from '@tsible/core/module';
import type { Resource } from '../api/discovery.js';
import { textAt } from '../fields.js';

/** One object, in any version of its API. Without a name or a namespace, it stands for all of its kind. */
export interface Place {
  readonly group: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string | undefined;
}

/** What a task says of an object. `namespaced` is absent if the server lacks the kind. */
export interface Named extends Pick<Resource, 'apiVersion' | 'kind'> {
  readonly namespaced?: boolean;
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
}

export const CRD = 'CustomResourceDefinition';

/** Only people write these, and no controller acts on them by writing other objects. */
const POLICIES = [
  ...['Namespace', 'Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding', 'NetworkPolicy', 'PodSecurityPolicy'],
  ...['LimitRange', 'PriorityClass'],
];
/** These start nothing either, but an operator may well create one. */
const DATA = ['ConfigMap', 'Secret', 'ServiceAccount', CRD];

/** What the control plane puts into each new namespace. */
const FURNITURE = ['ServiceAccount default', 'ConfigMap kube-root-ca.crt'];

export function placeOf({ apiVersion, kind, namespaced = true, namespace, name }: Named): Place {
  const group = apiVersion.includes('/') ? apiVersion.replace(/\/.*/, '') : '';
  return { group, kind, namespace: (namespaced && namespace) || undefined, name: name || undefined };
}

export function placeOfObject(object: Dict, resource?: Resource): Place {
  const [namespace, name] = ['namespace', 'name'].map((field) => textAt(object, 'metadata', field));
  const [apiVersion = '', kind = ''] = [textAt(object, 'apiVersion'), textAt(object, 'kind')];
  return placeOf({ apiVersion, kind, ...resource, namespace, name });
}

export function labelOfPlace({ kind, namespace, name }: Place): string {
  return `${kind} ${[namespace, name].filter(Boolean).join('/')}`.trim();
}

export function covers(wanted: Place, { group, kind, namespace, name }: Place): boolean {
  const isKind = wanted.group === group && wanted.kind === kind;
  return isKind && (wanted.namespace ?? namespace) === namespace && (wanted.name ?? name) === name;
}

/** Whether the object is a namespace that may hold the place, or the CRD of its kind. */
export function isFoundationOf(place: Place, object: Dict, { isNamespaced }: { isNamespaced: boolean }): boolean {
  const { kind, name } = placeOfObject(object);
  if (kind === 'Namespace') return isNamespaced && (place.namespace ?? name) === name;
  const names = [textAt(object, 'spec', 'names', 'kind'), textAt(object, 'spec', 'names', 'plural')];
  return kind === CRD && textAt(object, 'spec', 'group') === place.group && names.includes(place.kind);
}

/** Whether a change to it may make controllers write other objects, as a workload or a custom resource does. */
export function isActive({ kind }: Place): boolean {
  return !POLICIES.includes(kind) && !DATA.includes(kind);
}

/** Whether controllers may write what is at this place. */
export function mayBeWritten({ kind, name }: Place, isFound: boolean): boolean {
  return !POLICIES.includes(kind) && !(DATA.includes(kind) && isFound && name !== undefined);
}

export function mayBeFurniture({ kind, name }: Place): boolean {
  return FURNITURE.some((one) => (name === undefined ? one.startsWith(`${kind} `) : one === `${kind} ${name}`));
}
