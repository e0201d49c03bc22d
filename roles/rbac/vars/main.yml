rbac_all_roles: "{{ (rbac_cluster_info_roles if rbac_cluster_info | bool else []) + rbac_roles }}"
rbac_all_bindings: "{{ (rbac_cluster_info_bindings if rbac_cluster_info | bool else []) + rbac_bindings }}"

rbac_cluster_info_roles:
  - name: "{{ rbac_cluster_info_name }}"
    namespace: kube-public
    rules:
      - apiGroups: [""]
        resources: [configmaps]
        resourceNames: "{{ [rbac_cluster_info_name, 'cluster-info'] | unique }}"
        verbs: [get]

rbac_cluster_info_bindings:
  - name: "{{ rbac_cluster_info_name }}"
    namespace: kube-public
    role: "{{ rbac_cluster_info_name }}"
    subjects:
      - { kind: Group, name: "system:authenticated" }
      - { kind: Group, name: "system:unauthenticated" }

rbac_role_objects: "{{ lookup('ansible.builtin.template', 'roles.yml.j2') | from_yaml_all | list }}"
rbac_binding_objects: "{{ lookup('ansible.builtin.template', 'bindings.yml.j2') | from_yaml_all | list }}"
rbac_apply: { field_manager: tsible-rbac, force_conflicts: true }
