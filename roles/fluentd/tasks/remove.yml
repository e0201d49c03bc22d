- name: Read the binding
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    api_version: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    name: fluentd-es
  register: fluentd_binding

- name: Check that the cluster-wide objects belong to this namespace's Fluentd
  ansible.builtin.assert:
    that: actual == fluentd_namespace | string
    fail_msg: fluentd_namespace is {{ fluentd_namespace }}, and Fluentd runs in {{ actual }}. Nothing was changed.
    quiet: true
  vars:
    actual: "{{ fluentd_binding.resources[0].subjects[0].namespace | default(fluentd_namespace | string) }}"

- name: Delete the DaemonSet and its account
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    namespace: "{{ fluentd_namespace }}"
    template: [daemonset.yml.j2, access.yml.j2]
    state: absent

- name: Give the namespace the level that it had
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Namespace
    name: "{{ fluentd_namespace }}"
    definition:
      metadata:
        labels:
          pod-security.kubernetes.io/enforce: "{{ (annotations[fluentd_record] if fluentd_level == 'privileged' else fluentd_level) or none }}"
        annotations: "{{ {fluentd_record: none} }}"
  vars:
    annotations: "{{ fluentd_place.resources[0].metadata.annotations | default({}) }}"
  when: fluentd_record in annotations
