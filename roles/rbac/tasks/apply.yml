- name: List the namespaces
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Namespace
  register: rbac_namespaces

# Under --check, an earlier role has not made its namespaces.
- name: Check the namespaces of rbac_roles and rbac_bindings
  ansible.builtin.assert:
    that: missing is falsy
    fail_msg: "rbac_roles or rbac_bindings name namespaces that do not exist: {{ missing | join(', ') }}."
    quiet: true
  vars:
    missing: >-
      {{ (rbac_present_roles + rbac_present_bindings) | map(attribute='namespace', default='') | select | map('string')
         | difference(rbac_namespaces.resources | map(attribute='metadata.name')) }}
  when: not ansible_check_mode

- name: Look for the roles that the bindings name
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    api_version: "{{ item.apiVersion }}"
    kind: "{{ item.roleRef.kind }}"
    name: "{{ item.roleRef.name }}"
    namespace: "{{ item.metadata.namespace if item.roleRef.kind == 'Role' else omit }}"
    hidden_fields: [rules, metadata.managedFields]
  loop: "{{ rbac_binding_objects }}"
  loop_control:
    label: "{{ item.roleRef.name }}"
  register: rbac_bound

# The server accepts a binding to a role that does not exist, and it grants nothing.
- name: Check that each binding has its role
  ansible.builtin.assert:
    that: missing == []
    fail_msg: "rbac_bindings names roles that are neither in the cluster nor in rbac_roles: {{ missing | join(', ') }}."
    quiet: true
  vars:
    added: "{{ rbac_present_roles | map(attribute='name') | map('string') | zip(rbac_present_roles | map(attribute='namespace', default='') | map('string')) }}"
    removed: "{{ rbac_absent_roles | map(attribute='name') | map('string') | zip(rbac_absent_roles | map(attribute='namespace', default='') | map('string')) }}"
    missing: >-
      {%- set missing = [] -%}
      {%- for found in rbac_bound.results -%}
        {%- set role = found.item.roleRef -%}
        {%- set place = [role.name, found.item.metadata.namespace if role.kind == 'Role' else ''] -%}
        {%- if place not in added | map('list') and (not found.resources or place in removed | map('list')) -%}
          {%- set _ = missing.append(role.kind ~ ' ' ~ place | reverse | select | join('/')) -%}
        {%- endif -%}
      {%- endfor -%}
      {{ missing }}

- name: Read the bindings
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    api_version: "{{ item.apiVersion }}"
    kind: "{{ item.kind }}"
    name: "{{ item.metadata.name }}"
    namespace: "{{ item.metadata.namespace | default(omit) }}"
  loop: "{{ rbac_binding_objects }}"
  loop_control:
    label: "{{ item.metadata.name }}"
  register: rbac_live

- name: Find the bindings that move to another role
  ansible.builtin.set_fact:
    rbac_moved: >-
      {%- set moved = [] -%}
      {%- for live in rbac_live.results if live.resources and live.resources[0].roleRef != live.item.roleRef -%}
        {%- set _ = moved.append(live.item) -%}
      {%- endfor -%}
      {{ moved }}

# A binding that moves is tried under another name, since its own is taken.
- name: Have the server check rbac_roles and rbac_bindings
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    definition: >-
      {{ rbac_role_objects + rbac_binding_objects | reject('in', rbac_moved) | list
         + rbac_moved | map('combine', {'metadata': {'name': 'tsible-trial'}}, recursive=true) | list }}
    apply: true
    server_side_apply: "{{ rbac_apply }}"
  check_mode: true
  diff: false
  changed_when: false

- name: Apply the roles
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    definition: "{{ rbac_role_objects }}"
    apply: true
    server_side_apply: "{{ rbac_apply }}"
  when: rbac_present_roles is truthy

- name: Delete the bindings that move, as a roleRef cannot change
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    definition: "{{ rbac_moved }}"
    state: absent
  when: rbac_moved is truthy

- name: Apply the bindings
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    definition: "{{ rbac_binding_objects | reject('in', rbac_moved if ansible_check_mode else []) | list }}"
    apply: true
    server_side_apply: "{{ rbac_apply }}"
  when: rbac_present_bindings | length > (rbac_moved | length if ansible_check_mode else 0)
