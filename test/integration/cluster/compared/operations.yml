# Tasks for k8s_json_patch, k8s_scale, k8s_drain and the lookup. `ns` names a namespace and a node of the run's own.
namespace: { k8s: { kind: Namespace, name: "{{ ns }}" } }
config: { k8s: { <<: &config { kind: ConfigMap, name: c, namespace: "{{ ns }}" }, definition: { data: { a: "1" }, metadata: { labels: { tier: back } } } } }

patch_add: { k8s_json_patch: &add { <<: *config, patch: [{ op: add, path: /data/b, value: "2" }] }, diff: true }
patch_add_again: { k8s_json_patch: *add }
patch_check: { k8s_json_patch: { <<: *config, patch: [{ op: remove, path: /data/b }] }, check_mode: true }
patch_several: { k8s_json_patch: { <<: *config, patch: [{ op: test, path: /data/b, value: "2" }, { op: move, from: /data/b, path: /metadata/labels/example.com~1b }, { op: copy, from: /data/a, path: /data/c }] } }
patch_failed_test: { k8s_json_patch: { <<: *config, patch: [{ op: test, path: /data/a, value: other }, { op: remove, path: /data/a }] } }
patch_missing_path: { k8s_json_patch: { <<: *config, patch: [{ op: remove, path: /data/none }] } }
patch_bad_operation: { k8s_json_patch: { <<: *config, patch: [{ op: append, path: /data/a }] } }
patch_empty: { k8s_json_patch: { <<: *config, patch: [] } }
patch_missing_object: { k8s_json_patch: { <<: *add, name: missing } }
patch_no_namespace: { k8s_json_patch: { kind: ConfigMap, name: c, patch: [] } }
patch_unknown_kind: { k8s_json_patch: { <<: *add, kind: Gadget } }
patch_hidden: { k8s_json_patch: { <<: *config, patch: [{ op: replace, path: /data/a, value: "5" }], hidden_fields: [data.c] }, diff: true }
patch_cluster_wide: { k8s_json_patch: { kind: Namespace, name: "{{ ns }}", patch: [{ op: add, path: /metadata/labels/a, value: b }], wait: true } }

workloads:
  k8s:
    namespace: "{{ ns }}"
    definition:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: { name: one, labels: { tier: front } }
        spec: &spec
          replicas: 0
          selector: { matchLabels: { app: web } }
          template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: main, image: none }] } }
      - { apiVersion: apps/v1, kind: Deployment, metadata: { name: two, labels: { tier: front } }, spec: *spec }
      - { apiVersion: apps/v1, kind: StatefulSet, metadata: { name: set }, spec: *spec }
      - { apiVersion: batch/v1, kind: Job, metadata: { name: job }, spec: { suspend: true, template: { spec: { restartPolicy: Never, containers: [{ name: main, image: none }] } } } }
    wait: true
scale_same: { k8s_scale: { <<: &one { api_version: apps/v1, kind: Deployment, name: one, namespace: "{{ ns }}" }, replicas: 0 } }
scale_check: { k8s_scale: { <<: *one, replicas: 2 }, check_mode: true, diff: true }
scale_up: { k8s_scale: { <<: *one, replicas: 2, wait: false }, diff: true }
scale_same_not_ready: { k8s_scale: { <<: *one, replicas: 2, wait_timeout: 1, wait_sleep: 1 } }
scale_timeout: { k8s_scale: { <<: *one, replicas: 1, wait_timeout: 1, wait_sleep: 1 } }
scale_other_count: { k8s_scale: { <<: *one, replicas: 0, current_replicas: 5 } }
scale_other_version: { k8s_scale: { <<: *one, replicas: 0, resource_version: "1" } }
scale_down: { k8s_scale: { <<: *one, replicas: 0, current_replicas: 1, wait_sleep: 1 } }
scale_negative: { k8s_scale: { <<: *one, replicas: -1, wait: false } }
scale_missing: { k8s_scale: { <<: *one, name: missing, replicas: 1 } }
scale_labels: { k8s_scale: { api_version: apps/v1, kind: Deployment, namespace: "{{ ns }}", label_selectors: [tier=front], replicas: 1, wait: false } }
scale_labels_none: { k8s_scale: { api_version: apps/v1, kind: Deployment, namespace: "{{ ns }}", label_selectors: [tier=none], replicas: 1 } }
scale_labels_mismatch: { k8s_scale: { api_version: apps/v1, kind: Deployment, namespace: "{{ ns }}", label_selectors: [tier=front], replicas: 3, current_replicas: 2 } }
scale_labels_continue: { k8s_scale: { api_version: apps/v1, kind: Deployment, namespace: "{{ ns }}", label_selectors: [tier=front], replicas: 3, current_replicas: 2, continue_on_error: true } }
scale_no_name: { k8s_scale: { api_version: apps/v1, kind: Deployment, namespace: "{{ ns }}", replicas: 0, wait: false } }
scale_definition: { k8s_scale: { definition: { apiVersion: apps/v1, kind: StatefulSet, metadata: { name: set, namespace: "{{ ns }}" } }, replicas: 1, wait: false } }
scale_job: { k8s_scale: { api_version: batch/v1, kind: Job, name: job, namespace: "{{ ns }}", replicas: 3 } }
scale_job_same: { k8s_scale: { api_version: batch/v1, kind: Job, name: job, namespace: "{{ ns }}", replicas: 3 } }
scale_config: { k8s_scale: { <<: *config, replicas: 1 } }

node: { k8s: { kind: Node, name: "{{ ns }}" } }
cordon_check: { k8s_drain: { name: "{{ ns }}", state: cordon }, check_mode: true }
cordon: { k8s_drain: { name: "{{ ns }}", state: cordon } }
cordon_again: { k8s_drain: { name: "{{ ns }}", state: cordon } }
uncordon: { k8s_drain: { name: "{{ ns }}", state: uncordon } }
uncordon_again: { k8s_drain: { name: "{{ ns }}", state: uncordon } }
drain_missing: { k8s_drain: { name: missing } }
drain_empty: { k8s_drain: { name: "{{ ns }}" } }
drain_empty_again: { k8s_drain: { name: "{{ ns }}" } }
uncordon_empty: { k8s_drain: { name: "{{ ns }}", state: uncordon } }
account: { k8s_info: { kind: ServiceAccount, name: default, namespace: "{{ ns }}", wait: true, wait_sleep: 1 } }
# No controller has these owners' group, so the garbage collector leaves the pods alone. A grace period of 0 needs no kubelet.
pods:
  k8s:
    namespace: "{{ ns }}"
    hidden_fields: [spec]
    definition:
      - { kind: Pod, metadata: { name: bare, labels: { case: bare } }, spec: &pod { nodeName: "{{ ns }}", terminationGracePeriodSeconds: 0, containers: [{ name: main, image: none }] } }
      - { kind: Pod, metadata: { name: owned, labels: { case: owned }, ownerReferences: [&owner { apiVersion: none.test/v1, kind: ReplicaSet, name: o, uid: o, controller: true }] }, spec: *pod }
      - { kind: Pod, metadata: { name: daemon, labels: { case: daemon }, ownerReferences: [{ <<: *owner, kind: DaemonSet }] }, spec: *pod }
      - { kind: Pod, metadata: { name: mirror, labels: { case: mirror }, annotations: { kubernetes.io/config.mirror: x } }, spec: *pod }
      - { kind: Pod, metadata: { name: scratch, labels: { case: scratch }, ownerReferences: [*owner] }, spec: { <<: *pod, volumes: [{ name: v, emptyDir: {} }] } }
      - { kind: Pod, metadata: { name: both, labels: { case: both }, ownerReferences: [{ <<: *owner, kind: DaemonSet }] }, spec: { <<: *pod, volumes: [{ name: v, emptyDir: {} }] } }
      - { kind: Pod, metadata: { name: slow, labels: { case: slow }, ownerReferences: [*owner] }, spec: { <<: *pod, terminationGracePeriodSeconds: 600 } }
drain_refused: { k8s_drain: { name: "{{ ns }}" } }
node_after_refusal: { k8s_info: { kind: Node, name: "{{ ns }}" } }
drain_bare: { k8s_drain: { name: "{{ ns }}", pod_selectors: [case=bare] } }
drain_daemon: { k8s_drain: { name: "{{ ns }}", pod_selectors: [case=daemon] } }
drain_scratch: { k8s_drain: { name: "{{ ns }}", pod_selectors: [case=scratch] } }
drain_mirror: { k8s_drain: { name: "{{ ns }}", pod_selectors: [case=mirror] } }
drain_daemon_with_data: { k8s_drain: { name: "{{ ns }}", pod_selectors: [case=both], delete_options: { ignore_daemonsets: true } } }
drain_owned: { k8s_drain: { name: "{{ ns }}", label_selectors: [case=owned], delete_options: { wait_timeout: 10, wait_sleep: 1 } } }
drain_slow: { k8s_drain: { name: "{{ ns }}", pod_selectors: [case=slow], delete_options: { wait_timeout: 1, wait_sleep: 1 } } }
drain_no_grace: { k8s_drain: { name: "{{ ns }}", pod_selectors: [case=slow], delete_options: { terminate_grace_period: 0, wait_timeout: 1, wait_sleep: 1 } } }
delete_pods: { k8s: { namespace: "{{ ns }}", state: absent, delete_options: { gracePeriodSeconds: 0 }, definition: [{ kind: Pod, metadata: { name: both } }, { kind: Pod, metadata: { name: slow } }] } }
drain_all: { k8s_drain: &all { name: "{{ ns }}", delete_options: { force: true, ignore_daemonsets: true, delete_emptydir_data: true, disable_eviction: true, wait_timeout: 10, wait_sleep: 1 } } }
drain_all_again: { k8s_drain: *all }
pods_left: { k8s_info: { kind: Pod, namespace: "{{ ns }}", field_selectors: ["spec.nodeName={{ ns }}"], hidden_fields: [spec] } }
delete_node: { k8s: { kind: Node, name: "{{ ns }}", state: absent } }

lookup_one: { debug: { msg: "{{ lookup('kubernetes.core.k8s', kind='ConfigMap', namespace=ns, resource_name='c', kubeconfig=kubeconfig) }}" } }
lookup_query: { debug: { msg: "{{ query('kubernetes.core.k8s', kind='ConfigMap', namespace=ns, resource_name='c', kubeconfig=kubeconfig) }}" } }
lookup_missing: { debug: { msg: "{{ lookup('kubernetes.core.k8s', kind='ConfigMap', namespace=ns, resource_name='missing', kubeconfig=kubeconfig) }}" } }
lookup_labels: { debug: { msg: "{{ query('kubernetes.core.k8s', kind='ConfigMap', namespace=ns, label_selector='tier in (back, side),!other', kubeconfig=kubeconfig) }}" } }
lookup_several: { debug: { msg: "{{ lookup('kubernetes.core.k8s', api_version='apps/v1', kind='Deployment', namespace=ns, kubeconfig=kubeconfig) | map(attribute='metadata.name') }}" } }
lookup_fields: { debug: { msg: "{{ query('kubernetes.core.k8s', kind='Namespace', field_selector='metadata.name=' ~ ns, kubeconfig=kubeconfig) }}" } }
lookup_name_and_labels: { debug: { msg: "{{ query('kubernetes.core.k8s', kind='ConfigMap', namespace=ns, resource_name='c', label_selector='tier=front', kubeconfig=kubeconfig) }}" } }
lookup_no_namespace: { debug: { msg: "{{ query('kubernetes.core.k8s', kind='ConfigMap', resource_name='missing', kubeconfig=kubeconfig) }}" } }
lookup_definition: { debug: { msg: "{{ query('kubernetes.core.k8s', resource_definition={'kind': 'ConfigMap', 'apiVersion': 'v1', 'metadata': {'name': 'c', 'namespace': ns}}, kubeconfig=kubeconfig) }}" } }
lookup_no_kind: { debug: { msg: "{{ query('kubernetes.core.k8s', namespace=ns, kubeconfig=kubeconfig) }}" } }
lookup_unknown_kind: { debug: { msg: "{{ query('kubernetes.core.k8s', kind='Gadget', kubeconfig=kubeconfig) }}" } }
lookup_ignored_error: { debug: { msg: "{{ query('kubernetes.core.k8s', kind='Gadget', kubeconfig=kubeconfig, errors='ignore') }}" } }
lookup_version: { debug: { msg: "{{ lookup('kubernetes.core.k8s', cluster_info='version', kubeconfig=kubeconfig) | dict2items | map(attribute='key') | sort }}" } }
lookup_groups: { debug: { msg: "{{ query('kubernetes.core.k8s', cluster_info='api_groups', kubeconfig=kubeconfig) | flatten | select('in', ['', 'apps', 'batch']) | sort }}" } }
lookup_short_name: { debug: { msg: "{{ query('k8s', kind='Namespace', resource_name=ns, kubeconfig=kubeconfig) | length }}" } }
