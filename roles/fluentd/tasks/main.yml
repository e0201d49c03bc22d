- name: Set up cluster logging
  when: cluster_logging | bool
  block:
    - name: Check the variables
      ansible.builtin.import_tasks: check.yml

    - name: Find the cluster
      ansible.builtin.import_role:
        name: kube-api

    - name: Read what the cluster has
      when: kube_api_is_caller
      delegate_to: "{{ kubeconfig_host }}"
      block:
        - name: Ask whether the server has PodSecurityPolicy
          kubernetes.core.k8s_info:
            kubeconfig: "{{ kubeconfig_path }}"
            api_version: policy/v1beta1
            kind: PodSecurityPolicy
            name: fluentd-es
          register: fluentd_policies

        - name: Read the namespace
          kubernetes.core.k8s_info:
            kubeconfig: "{{ kubeconfig_path }}"
            kind: Namespace
            name: "{{ fluentd_namespace }}"
          register: fluentd_place

    - name: Install the DaemonSet
      ansible.builtin.import_tasks: install.yml
      when: kube_api_is_caller and fluentd_state == 'present'
      delegate_to: "{{ kubeconfig_host }}"

    - name: Remove the DaemonSet
      ansible.builtin.import_tasks: remove.yml
      when: kube_api_is_caller and fluentd_state == 'absent'
      delegate_to: "{{ kubeconfig_host }}"

    - name: Replace the pods of older installs
      ansible.builtin.import_tasks: old-pods.yml
      when: fluentd_state == 'present'
