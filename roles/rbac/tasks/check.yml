- name: Check rbac_cluster_info_name
  ansible.builtin.assert:
    that: rbac_cluster_info_name is truthy
    fail_msg: rbac_cluster_info_name is empty. Set it to a name, or leave it out.
    quiet: true

- name: Check rbac_bindings
  ansible.builtin.assert:
    that:
      - (item.role is defined) != (item.cluster_role is defined)
      - item.role is undefined or item.namespace | default('') is truthy
    fail_msg: "In rbac_bindings, '{{ item.name }}' needs either a cluster_role, or a role and a namespace."
    quiet: true
  loop: "{{ rbac_present_bindings }}"
  loop_control:
    label: "{{ item.name }}"

- name: Check rbac_roles and rbac_bindings for what only a removal may lack
  ansible.builtin.assert:
    that: incomplete == []
    fail_msg: "Each of rbac_roles needs rules, and each of rbac_bindings subjects. They are missing from: {{ incomplete | join(', ') }}."
    quiet: true
  vars:
    incomplete: >-
      {{ (rbac_present_roles | selectattr('rules', 'undefined') | list + rbac_present_bindings | selectattr('subjects', 'undefined') | list)
         | map(attribute='name') | list }}
