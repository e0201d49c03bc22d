export const yaml = (objects) =>
  objects
    .map((object) => JSON.stringify(object))
    .join('\n---\n')
    .replace(/^/, '---\n');

export const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

export const configMap = (place, name, data = {}, labels = undefined) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: place, labels },
  data,
});

export const service = (place, name) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name, namespace: place },
  spec: { ports: [{ port: 9411 }] },
});

export const deployment = (place, name, container = {}, replicas = 0) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name, namespace: place },
  spec: {
    replicas,
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: [{ name: 'main', image: 'none', ports: [{ containerPort: 8080 }], ...container }] },
    },
  },
});

export function crd(group, kind, description = 'A kind for tests.') {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', description, 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

const rbac = 'rbac.authorization.k8s.io';

/**
 * Has the traps of Argo CD's manifest: a CRD too large for a client-side apply, cluster-wide objects among the others,
 * a binding that names the namespace argocd, ports without a protocol, a Secret without data, and text that looks like a template.
 */
export const argoLike = yaml([
  crd('argo.test', 'ApplicationSet', 'Long. '.repeat(50_000)),
  { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'argocd-application-controller' } },
  {
    apiVersion: `${rbac}/v1`,
    kind: 'ClusterRole',
    metadata: { name: 'argocd-application-controller' },
    rules: [{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['list'] }],
  },
  {
    apiVersion: `${rbac}/v1`,
    kind: 'ClusterRoleBinding',
    metadata: { name: 'argocd-application-controller' },
    roleRef: { apiGroup: rbac, kind: 'ClusterRole', name: 'argocd-application-controller' },
    subjects: [
      { kind: 'ServiceAccount', name: 'argocd-application-controller', namespace: 'argocd' },
      { kind: 'ServiceAccount', name: 'prometheus', namespace: 'monitoring' },
    ],
  },
  configMap('argocd', 'argocd-cm', { greeting: '{{ .app.name }} é' }),
  { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'argocd-secret' }, type: 'Opaque' },
  service(undefined, 'argocd-server'),
  deployment(undefined, 'argocd-server'),
]);
