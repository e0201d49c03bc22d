- name: Check rbac_cluster_info_name
  ansible.builtin.assert:
    that: rbac_cluster_info_name is truthy
    fail_msg: rbac_cluster_info_name is empty. To leave the public role out, set rbac_cluster_info to false.
    quiet: true

- name: Check rbac_bindings
  ansible.builtin.assert:
    that:
      - (item.role is defined) != (item.cluster_role is defined)
      - item.role is undefined or item.namespace | default('') is truthy
    fail_msg: "In rbac_bindings, '{{ item.name }}' needs either a cluster_role, or a role and a namespace."
    quiet: true
  loop: "{{ rbac_bindings }}"
  loop_control:
    label: "{{ item.name }}"

- name: Find the cluster
  ansible.builtin.import_role:
    name: kube-api

- name: Apply roles and bindings
  ansible.builtin.import_tasks: apply.yml
  when: inventory_hostname == kubeconfig_host
