- name: Check psp_namespaces
  ansible.builtin.assert:
    that:
      - item.key | string is match('[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')
      - item.value in ['privileged', 'baseline', 'restricted']
    fail_msg: >-
      psp_namespaces has '{{ item.key }}: {{ item.value }}'.
      It takes the name of a namespace, and privileged, baseline or restricted.
    quiet: true
  loop: "{{ psp_namespaces | dict2items }}"

- name: Find the cluster
  ansible.builtin.import_role:
    name: kube-api

- name: Limit the pods
  when: inventory_hostname == kubeconfig_host
  block:
    - name: Ask whether the server has PodSecurityPolicy
      kubernetes.core.k8s_info:
        kubeconfig: "{{ kubeconfig_path }}"
        api_version: policy/v1beta1
        kind: PodSecurityPolicy
      register: psp_policies

    # An old server ignores the labels, and they are in place when it is upgraded.
    - name: Label the namespaces for Pod Security Admission
      kubernetes.core.k8s:
        kubeconfig: "{{ kubeconfig_path }}"
        template: namespaces.yml.j2

    - name: Apply the policies, and grant each namespace its own
      kubernetes.core.k8s:
        kubeconfig: "{{ kubeconfig_path }}"
        template: [policies.yml.j2, grants.yml.j2]
        apply: true
        server_side_apply: { field_manager: tsible-psp, force_conflicts: true }
      when: psp_policies.api_found
