import type { ModuleDocs } from './module-doc.js';
import { validate_certs } from './shared-options.js';

const accessOptions = {
  kubeconfig:
    "A kubeconfig's path on the host, or its content as a dictionary. By default `$KUBECONFIG` or `~/.kube/config`.",
  context: "The kubeconfig's context, instead of its current one.",
  host: "The API server's URL.",
  api_key: 'A bearer token.',
  username: 'The user for basic authentication.',
  password: 'The password for basic authentication.',
  validate_certs,
  ca_cert: "The file of the certificate authority that signed the server's certificate.",
  client_cert: 'The file of the client certificate.',
  client_key: "The file of the client certificate's private key.",
  proxy: 'The URL of an HTTP proxy for the API server.',
  no_proxy: 'Hosts and domains to reach without the proxy, separated by commas.',
  impersonate_user: 'The user to act as.',
  impersonate_groups: 'The group to act as. More than one needs the bridge.',
};

const objectOptions = {
  ...accessOptions,
  api_version: "The object's API group and version, such as `apps/v1`.",
  kind: "The object's kind, such as `Deployment`.",
  name: "The object's name.",
  namespace: "The object's namespace.",
  wait: 'Wait until the objects are ready.',
  wait_sleep: 'Seconds between checks while waiting.',
  wait_timeout: 'Seconds to wait before failing.',
};

const resultOptions = {
  wait_condition: 'With `wait`, the status condition to wait for: its `type`, and optionally `status` and `reason`.',
  hidden_fields: 'Fields to leave out of the result and the diff, such as `metadata.managedFields`.',
};

const manifestOptions = {
  resource_definition: 'The manifest, as a dictionary, a list or YAML text.',
  src: "A manifest's URL, or its path on the host. A relative path is also looked for in the project.",
  continue_on_error: 'If one of several objects fails, continue with the others.',
};

const label_selectors = 'Label selectors that the objects must all match, such as `app=shop`.';

export const kubernetesDocs: ModuleDocs = {
  'kubernetes.core.k8s': {
    summary: 'Creates, patches or deletes Kubernetes objects.',
    options: {
      ...objectOptions,
      ...resultOptions,
      ...manifestOptions,
      label_selectors,
      wait: 'Wait until the objects are ready or, with `state: absent`, gone.',
      state: '`present` creates or patches, `patched` only patches an existing object, and `absent` deletes.',
      template:
        'A manifest template on the controller: a path, a dictionary with `path` and Jinja settings, or a list of these.',
      generate_name: 'A prefix, to which a random suffix is added to name a new object.',
      append_hash: 'Add a hash of the content to the name of a ConfigMap or Secret.',
      force: 'Replace an existing object instead of patching it.',
      apply: 'Work like `kubectl apply`, which also removes fields that the last applied manifest had.',
      server_side_apply:
        'With `apply`, let the server merge. It takes `field_manager`, and optionally `force_conflicts`.',
      merge_type: 'The kinds of patch to try, in order. By default a strategic merge, and then a merge.',
      delete_all: 'With `state: absent` and no name, delete all the objects of `kind` in the namespace.',
      delete_options: 'For a deletion: `gracePeriodSeconds`, `propagationPolicy` and `preconditions`.',
    },
    example: `
- name: Store the shop's settings
  kubernetes.core.k8s:
    definition:
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings, namespace: storefront}
      data: {currency: EUR}`,
  },
  'kubernetes.core.k8s_drain': {
    summary: 'Cordons a Kubernetes node and evicts its pods, or uncordons it.',
    options: {
      ...accessOptions,
      name: "The node's name.",
      state:
        '`cordon` stops new pods from being scheduled, `drain` also evicts the running ones, and `uncordon` allows pods again.',
      pod_selectors: 'Label selectors. Only the pods that match are evicted.',
      delete_options:
        'For `drain`: the flags `force`, `ignore_daemonsets`, `delete_emptydir_data` and `disable_eviction`; and `terminate_grace_period`, `wait_timeout` and `wait_sleep` in seconds.',
    },
    example: `
- name: Empty a node before maintenance
  kubernetes.core.k8s_drain:
    name: worker7
    delete_options:
      ignore_daemonsets: true
      wait_timeout: 300`,
  },
  'kubernetes.core.k8s_info': {
    summary: 'Reads Kubernetes objects, and returns them as `resources`.',
    options: {
      ...objectOptions,
      ...resultOptions,
      label_selectors,
      namespace: 'The namespace to look in. By default, all.',
      wait: 'Wait until at least one object matches, and all that match are ready.',
      field_selectors: 'Field selectors that the objects must all match, such as `status.phase=Running`.',
    },
    example: `
- name: List the shop's deployments
  kubernetes.core.k8s_info:
    api_version: apps/v1
    kind: Deployment
    namespace: storefront
  register: deployments`,
  },
  'kubernetes.core.k8s_json_patch': {
    summary: 'Applies a JSON Patch (RFC 6902) to an existing Kubernetes object.',
    options: {
      ...objectOptions,
      ...resultOptions,
      patch: 'The operations, each with an `op`, a `path`, and a `value` or `from` where it needs one.',
    },
    example: `
- name: Change the first container's image
  kubernetes.core.k8s_json_patch:
    api_version: apps/v1
    kind: Deployment
    namespace: storefront
    name: web
    patch:
      - op: replace
        path: /spec/template/spec/containers/0/image
        value: registry.example.org/shop:1.5`,
  },
  'kubernetes.core.k8s_scale': {
    summary: 'Sets the number of replicas of a Kubernetes workload, or the parallelism of a Job.',
    options: {
      ...objectOptions,
      ...manifestOptions,
      label_selectors: 'Without `name`, scale all the objects that match these label selectors.',
      replicas: 'The number of replicas to have.',
      current_replicas: 'Scale only if the workload has this many replicas now.',
      resource_version: 'Scale only if the object has this `resourceVersion`.',
    },
    example: `
- name: Run three web servers
  kubernetes.core.k8s_scale:
    api_version: apps/v1
    kind: Deployment
    namespace: storefront
    name: web
    replicas: 3
    wait: false`,
  },
};
