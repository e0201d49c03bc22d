- name: Find the levels of the namespaces that have no label
  ansible.builtin.import_role:
    name: kube-api
    tasks_from: default-levels
  vars:
    kube_api_unlabelled_namespaces: >-
      {{ [] if psp_namespaces is defined else psp_asked | select('in', psp_live) | reject('in', psp_labelled) | list }}

# An old server ignores the labels, and they are in place when it is upgraded.
- name: Label the namespaces for Pod Security Admission
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    template: namespaces.yml.j2
  when: psp_levels is truthy

- name: Apply the policies, and grant each namespace its own
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    template: [policies.yml.j2, grants.yml.j2]
    apply: true
    server_side_apply: "{{ psp_apply }}"
  when: psp_policies.api_found and psp_levels is truthy
