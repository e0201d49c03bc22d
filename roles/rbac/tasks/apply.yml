- name: List the namespaces
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Namespace
  register: rbac_namespaces
  when: (rbac_roles + rbac_bindings) is truthy

# Under --check, an earlier role has not made its namespaces.
- name: Check the namespaces of rbac_roles and rbac_bindings
  ansible.builtin.assert:
    that: missing is falsy
    fail_msg: "rbac_roles or rbac_bindings name namespaces that do not exist: {{ missing | join(', ') }}."
    quiet: true
  vars:
    missing: >-
      {{ (rbac_roles + rbac_bindings) | map(attribute='namespace', default='') | select | map('string')
         | difference(rbac_namespaces.resources | map(attribute='metadata.name')) }}
  when: rbac_namespaces is not skipped and not ansible_check_mode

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
