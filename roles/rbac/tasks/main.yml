- name: Check the variables
  ansible.builtin.import_tasks: check.yml

- name: Find the cluster
  ansible.builtin.import_role:
    name: kube-api

- name: Apply roles and bindings
  ansible.builtin.import_tasks: apply.yml
  when: kube_api_is_caller and (rbac_present_roles + rbac_present_bindings) is truthy
  delegate_to: "{{ kubeconfig_host }}"

- name: Remove roles and bindings
  ansible.builtin.import_tasks: remove.yml
  when: kube_api_is_caller
  delegate_to: "{{ kubeconfig_host }}"
