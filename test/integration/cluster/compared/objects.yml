# Tasks for k8s and k8s_info. Each key names a result in objects.jsonl. `ns` is a namespace of the run's own.
namespace: { k8s: { kind: Namespace, name: "{{ ns }}" } }
namespace_again: { k8s: { api_version: v1, kind: Namespace, name: "{{ ns }}" } }

service: { k8s: { namespace: "{{ ns }}", definition: { kind: Service, metadata: { name: web }, spec: { selector: { app: web }, ports: [{ port: 80 }] } } } }
service_unnamed_port: { k8s: &port_8080 { namespace: "{{ ns }}", definition: { kind: Service, metadata: { name: web }, spec: { ports: [{ port: 8080 }] } } } }
service_unnamed_port_again: { k8s: *port_8080 }
service_unnamed_port_check: { k8s: { namespace: "{{ ns }}", definition: { kind: Service, metadata: { name: web }, spec: { ports: [{ port: 81 }] } } }, check_mode: true }
service_only_strategic: { k8s: { namespace: "{{ ns }}", merge_type: strategic-merge, definition: { kind: Service, metadata: { name: web }, spec: { ports: [{ port: 82 }] } } } }
service_named_port: { k8s: { namespace: "{{ ns }}", definition: { kind: Service, metadata: { name: web }, spec: { ports: [{ name: http, port: 8080 }] } } } }
service_renumbered: { k8s: { namespace: "{{ ns }}", definition: { kind: Service, metadata: { name: web }, spec: { ports: [{ name: http, port: 9090 }] } } } }
service_second_port: { k8s: { namespace: "{{ ns }}", definition: { kind: Service, metadata: { name: web }, spec: { ports: [{ name: tls, port: 443 }] } } } }
service_bad_port: { k8s: { namespace: "{{ ns }}", definition: { kind: Service, metadata: { name: web }, spec: { ports: [{ name: big, port: 70000 }] } } } }
service_force: { k8s: { namespace: "{{ ns }}", force: true, definition: { kind: Service, metadata: { name: web }, spec: { ports: [{ port: 1 }] } } } }
service_apply: { k8s: { namespace: "{{ ns }}", apply: true, definition: { kind: Service, metadata: { name: applied }, spec: { ports: [{ port: 80, protocol: TCP }] } } } }
service_apply_port: { k8s: { namespace: "{{ ns }}", apply: true, definition: { kind: Service, metadata: { name: applied }, spec: { ports: [{ port: 81, protocol: TCP }] } } } }

deployment:
  k8s:
    namespace: "{{ ns }}"
    definition: &deployment
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web, labels: { tier: front } }
      spec:
        replicas: 0
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers:
              - { name: main, image: one, env: [{ name: A, value: "1" }], resources: { limits: { cpu: 0.5, memory: 1024Mi } } }
              - { name: side, image: two }
            volumes: [{ name: data, emptyDir: {} }]
    wait: true
deployment_again: { k8s: { namespace: "{{ ns }}", definition: *deployment } }
deployment_one_container: { k8s: { <<: &web { api_version: apps/v1, kind: Deployment, name: web, namespace: "{{ ns }}" }, definition: { spec: { template: { spec: { containers: [{ name: side, image: three }] } } } } } }
deployment_delete_directive: { k8s: { <<: *web, definition: { spec: { template: { spec: { containers: [{ name: side, $patch: delete }] } } } } } }
deployment_value_from: { k8s: { <<: *web, definition: { spec: { template: { spec: { containers: [{ name: main, image: one, env: [{ name: A, valueFrom: { fieldRef: { fieldPath: metadata.name } } }] }] } } } } } }
deployment_volume_kind: { k8s: { <<: *web, definition: { spec: { template: { spec: { volumes: [{ name: data, configMap: { name: c } }] } } } } } }
deployment_recreate: { k8s: { <<: *web, definition: { spec: { strategy: { type: Recreate } } } } }
deployment_recreate_null: { k8s: { <<: *web, definition: { spec: { strategy: { type: Recreate, rollingUpdate: null } } } } }
deployment_selector: { k8s: { <<: *web, definition: { spec: { selector: { matchLabels: { app: other } } } } } }
deployment_text_replicas: { k8s: { <<: *web, definition: { spec: { replicas: "2" } } } }
deployment_merge: { k8s: { <<: *web, merge_type: merge, definition: { spec: { template: { spec: { containers: [{ name: only, image: four }] } } } } } }
deployment_drop_label: { k8s: { <<: *web, state: patched, definition: { metadata: { labels: { tier: null } } } } }
deployment_force: { k8s: { namespace: "{{ ns }}", definition: *deployment, force: true, wait: true } }
deployment_force_again: { k8s: { namespace: "{{ ns }}", definition: *deployment, force: true, wait: true } }
deployment_no_group: { k8s_info: { kind: Deployment, namespace: "{{ ns }}" } }
deployment_stale_version: { k8s: { <<: *web, definition: { metadata: { resourceVersion: "1", labels: { late: "yes" } } } } }

config: { k8s: { <<: &config { kind: ConfigMap, name: c, namespace: "{{ ns }}" }, definition: { data: { a: "1", empty: "", text: "é 🙂\r\n\t{ } \"" } } } }
config_number: { k8s: { <<: *config, definition: { data: { a: 1 } } } }
config_null: { k8s: { <<: *config, definition: { data: { a: null, never: null } } } }
config_empty_data: { k8s: { <<: *config, definition: { data: {} } } }
config_diff: { k8s: { <<: *config, definition: { data: { b: "2" }, metadata: { labels: { tier: back } } } }, diff: true }
config_hidden: { k8s: { <<: *config, definition: { data: { b: "3" } }, hidden_fields: [data.b] }, diff: true }
config_name_twice: { k8s: { <<: *config, definition: { metadata: { name: inner } } } }
config_no_namespace: { k8s: { kind: ConfigMap, name: homeless } }
config_no_name: { k8s: { kind: ConfigMap, namespace: "{{ ns }}" } }
config_plural: { k8s: { <<: *config, kind: configmaps } }
config_text: { k8s: { namespace: "{{ ns }}", definition: "---\nkind: ConfigMap\napiVersion: v1\nmetadata: {name: t1}\n---\n---\nkind: ConfigMap\napiVersion: v1\nmetadata: {name: t2}\n" } }
config_list: { k8s: { definition: { apiVersion: v1, kind: List, items: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: l1, namespace: "{{ ns }}" } }] } } }
config_immutable: { k8s: { <<: *config, name: fixed, definition: { immutable: true, data: { a: "1" } } } }
config_immutable_changed: { k8s: { <<: *config, name: fixed, definition: { data: { a: "2" } } } }
config_hashed: { k8s: { <<: *config, name: hashed, append_hash: true, definition: { data: { b: "é <&>", a: "1" } } } }
config_hashed_again: { k8s: { <<: *config, name: hashed, append_hash: true, definition: { data: { a: "1", b: "é <&>" } } } }
config_patched_missing: { k8s: { <<: *config, name: missing, state: patched } }
config_apply: { k8s: { <<: *config, name: applied, apply: true, definition: { data: { a: "1", b: "2" } } } }
config_apply_less: { k8s: { <<: *config, name: applied, apply: true, definition: { data: { a: "1" } } } }
config_apply_none: { k8s: { <<: *config, name: applied, apply: true } }
config_server_side: { k8s: { <<: *config, name: sided, apply: true, server_side_apply: { field_manager: one }, definition: { data: { a: "1", b: "2" } } } }
config_server_side_less: { k8s: { <<: *config, name: sided, apply: true, server_side_apply: { field_manager: one }, definition: { data: { a: "1" } } } }
config_server_side_conflict: { k8s: { <<: *config, name: sided, apply: true, server_side_apply: { field_manager: two }, definition: { data: { a: "2" } } } }
config_continue: { k8s: { namespace: "{{ ns }}", continue_on_error: true, definition: [{ kind: ConfigMap, metadata: { name: Bad_Name } }, { kind: ConfigMap, metadata: { name: good } }] } }

secret: { k8s: { <<: &secret { kind: Secret, name: s, namespace: "{{ ns }}" }, definition: { stringData: { a: one, b: two } } } }
secret_again: { k8s: { <<: *secret, definition: { stringData: { a: one, b: two } } } }
secret_type: { k8s: { <<: *secret, definition: { type: example.com/other } } }
secret_apply: { k8s: { <<: *secret, name: applied, apply: true, definition: { stringData: { a: one, b: two } } } }
secret_apply_less: { k8s: { <<: *secret, name: applied, apply: true, definition: { stringData: { a: one } } } }
secret_server_side: { k8s: { <<: *secret, name: sided, apply: true, server_side_apply: { field_manager: one }, definition: { stringData: { a: one, b: two } } } }
secret_server_side_less: { k8s: { <<: *secret, name: sided, apply: true, server_side_apply: { field_manager: one }, definition: { stringData: { a: one } } } }
secret_hashed: { k8s: { <<: *secret, name: hashed, append_hash: true, definition: { type: Opaque, data: { a: b25l } } } }
secret_hashed_without_type: { k8s: { <<: *secret, name: hashed, append_hash: true, definition: { stringData: { a: one } } } }

role: { k8s: { <<: &role { api_version: rbac.authorization.k8s.io/v1, kind: Role, name: "system:odd name", namespace: "{{ ns }}" }, definition: { rules: [{ apiGroups: [""], resources: [pods], verbs: [get] }] } } }
role_rules: { k8s: { <<: *role, definition: { rules: [{ apiGroups: [""], resources: [nodes], verbs: [list] }] } } }
role_no_rules: { k8s: { <<: *role, definition: { rules: [] } } }

crd:
  k8s:
    wait: true
    wait_condition: { type: Established }
    definition:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: { name: "things.{{ ns }}.test" }
      spec:
        group: "{{ ns }}.test"
        scope: Namespaced
        names: { kind: Thing, plural: things }
        versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } } }]
thing: { k8s: { <<: &thing { api_version: "{{ ns }}.test/v1", kind: Thing, name: t, namespace: "{{ ns }}" }, definition: { spec: { size: 1, list: [a, b], ports: [{ port: 1 }] } } } }
thing_list: { k8s: { <<: *thing, definition: { spec: { list: [c], size: 1.5 } } } }
thing_strategic: { k8s: { <<: *thing, merge_type: strategic-merge, definition: { spec: { size: 2 } } } }
thing_finalizer: { k8s: { <<: *thing, definition: { metadata: { finalizers: [example.com/hold] } } } }
thing_delete_held: { k8s: { <<: *thing, state: absent, wait: true, wait_timeout: 1, wait_sleep: 1 } }
thing_release: { k8s: { <<: *thing, state: patched, definition: { metadata: { finalizers: [] } } } }
thing_gone: { k8s_info: *thing }
unknown_kind: { k8s: { kind: Gadget, name: g, namespace: "{{ ns }}" } }
unknown_kind_absent: { k8s: { api_version: nowhere.test/v1, kind: Gadget, name: g, namespace: "{{ ns }}", state: absent } }

info_one: { k8s_info: *config }
info_missing: { k8s_info: { <<: *config, name: missing } }
info_labels: { k8s_info: { kind: ConfigMap, namespace: "{{ ns }}", label_selectors: ["tier in (back, side)", "!other"] } }
info_name_and_labels: { k8s_info: { <<: *config, label_selectors: [tier=front] } }
info_fields: { k8s_info: { kind: ConfigMap, namespace: "{{ ns }}", field_selectors: [metadata.name=t1] } }
info_bad_field: { k8s_info: { kind: ConfigMap, namespace: "{{ ns }}", field_selectors: [data.a=1] } }
info_bad_label: { k8s_info: { kind: ConfigMap, namespace: "{{ ns }}", label_selectors: ["a in b"] } }
info_no_namespace: { k8s_info: { kind: ConfigMap, namespace: nowhere } }
info_cluster_wide: { k8s_info: { kind: Namespace, name: "{{ ns }}", namespace: other } }
info_unknown_kind: { k8s_info: { kind: Gadget } }
info_forbidden: { k8s_info: { <<: *config, impersonate_user: nobody } }
info_groups: { k8s_info: { <<: *config, impersonate_user: nobody, impersonate_groups: [guests, "system:masters"] } }
info_wait_missing: { k8s_info: { <<: *config, name: missing, wait: true, wait_timeout: 1, wait_sleep: 1 } }
info_wait_nothing: { k8s_info: { kind: Pod, namespace: "{{ ns }}", label_selectors: [app=none], wait: true, wait_timeout: 1, wait_sleep: 1 } }
info_wait_unknown_kind: { k8s_info: { kind: Gadget, wait: true, wait_timeout: 1, wait_sleep: 1 } }
info_wait_condition: { k8s_info: { <<: *web, wait: true, wait_condition: { type: Progressing, reason: Other }, wait_timeout: 1, wait_sleep: 1 } }

delete_check: { k8s: { <<: *config, name: t1, state: absent }, check_mode: true }
delete: { k8s: { <<: *config, name: t1, state: absent } }
delete_again: { k8s: { <<: *config, name: t1, state: absent } }
delete_precondition: { k8s: { <<: *config, name: t2, state: absent, delete_options: { preconditions: { uid: other } } } }
delete_other_label: { k8s: { <<: *config, state: absent, label_selectors: [tier=front] } }
delete_crd: { k8s: { api_version: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, name: "things.{{ ns }}.test", state: absent } }
