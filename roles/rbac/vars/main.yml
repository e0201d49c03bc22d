rbac_wants_cluster_info: "{{ rbac_cluster_info | bool and rbac_state == 'present' }}"

# An entry is removed if its own state or the role's is absent.
rbac_absent_roles: "{{ rbac_roles if rbac_state == 'absent' else rbac_roles | selectattr('state', 'defined') | selectattr('state', 'eq', 'absent') | list }}"
rbac_absent_bindings: >-
  {{ rbac_bindings if rbac_state == 'absent' else rbac_bindings | selectattr('state', 'defined') | selectattr('state', 'eq', 'absent') | list }}
rbac_present_roles: "{{ (rbac_cluster_info_roles if rbac_wants_cluster_info else []) + rbac_roles | reject('in', rbac_absent_roles) | list }}"
rbac_present_bindings: >-
  {{ (rbac_cluster_info_bindings if rbac_wants_cluster_info else []) + rbac_bindings | reject('in', rbac_absent_bindings) | list }}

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
rbac_removal_candidates: "{{ lookup('ansible.builtin.template', 'removals.yml.j2') | from_yaml_all | select | list }}"
