- name: Check the variables
  ansible.builtin.import_tasks: check.yml

- name: Find the cluster
  ansible.builtin.import_role:
    name: kube-api

- name: Limit the pods
  when: kube_api_is_caller
  delegate_to: "{{ kubeconfig_host }}"
  block:
    - name: Ask whether the server has PodSecurityPolicy
      kubernetes.core.k8s_info:
        kubeconfig: "{{ kubeconfig_path }}"
        api_version: policy/v1beta1
        kind: PodSecurityPolicy
      register: psp_policies

    - name: Read the namespaces
      kubernetes.core.k8s_info:
        kubeconfig: "{{ kubeconfig_path }}"
        kind: Namespace
        hidden_fields: [metadata.managedFields]
      register: psp_found

    - name: Set the levels
      ansible.builtin.import_tasks: apply.yml
      when: psp_state == 'present'

    - name: Take the levels back
      ansible.builtin.import_tasks: remove.yml
      when: psp_state == 'absent'
