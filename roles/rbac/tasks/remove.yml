- name: Read what is to be removed
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    api_version: rbac.authorization.k8s.io/v1
    kind: "{{ item.kind }}"
    name: "{{ item.name }}"
    namespace: "{{ item.namespace or omit }}"
  loop: "{{ rbac_removal_candidates }}"
  loop_control:
    label: "{{ item.kind }} {{ item.name }}"
  register: rbac_removable

# Another installer may have made a public Role and binding of the same name. Those are not the role's to take back.
- name: Delete the roles and bindings
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    api_version: rbac.authorization.k8s.io/v1
    kind: "{{ item.item.kind }}"
    name: "{{ item.item.name }}"
    namespace: "{{ item.item.namespace or omit }}"
    state: absent
  loop: "{{ rbac_removable.results | selectattr('resources') | list }}"
  loop_control:
    label: "{{ item.item.kind }} {{ item.item.name }}"
  when: item.item.is_named or rbac_apply.field_manager in item.resources[0].metadata.managedFields | default([]) | map(attribute='manager')
