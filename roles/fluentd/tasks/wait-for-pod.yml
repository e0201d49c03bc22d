- name: Ask the host's name
  ansible.builtin.command: uname -n
  register: fluentd_hostname
  changed_when: false

- name: List the nodes
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Node
    hidden_fields: [metadata.managedFields, spec, status]
  delegate_to: "{{ kubeconfig_host }}"
  register: fluentd_nodes

- name: Check that the host is a node
  ansible.builtin.assert:
    that: fluentd_node is truthy
    fail_msg: >-
      The cluster has no node named {{ fluentd_node_names | unique | join(' or ') }}, so the old pod on this host stays.
      Set kube_node_name.
    quiet: true

# A container that fails as it starts is ready for a moment. So the pod must be ready at two looks, with no restart between them.
- name: Wait until the node's pod is ready, and stays so
  block:
    - name: Wait until the node's pod is ready
      kubernetes.core.k8s_info: &pods
        kubeconfig: "{{ kubeconfig_path }}"
        kind: Pod
        namespace: "{{ fluentd_namespace }}"
        label_selectors: [k8s-app=fluentd-es, controller-revision-hash]
        field_selectors: ["spec.nodeName={{ fluentd_node }}"]
        hidden_fields: [metadata.managedFields, spec]
      delegate_to: "{{ kubeconfig_host }}"
      register: fluentd_pods
      until: fluentd_pods is failed or fluentd_ready_containers is truthy
      retries: "{{ fluentd_wait_timeout | int // 2 + 1 }}"
      delay: 2

    - name: Give the pod time to fail
      ansible.builtin.wait_for:
        timeout: "{{ [fluentd_wait_timeout | int, 10] | min }}"

    - name: Look at the pod again
      kubernetes.core.k8s_info: *pods
      delegate_to: "{{ kubeconfig_host }}"
      register: fluentd_pods_later
      failed_when: fluentd_pods_later is failed or fluentd_later_containers != fluentd_ready_containers

  rescue:
    - name: Report the pod that is not ready
      ansible.builtin.fail:
        msg: >-
          Fluentd's new pod on {{ fluentd_node }} is not ready, so the old one stays:
          {{ ansible_failed_result.msg | default('') if ansible_failed_result.resources is undefined
             else ansible_failed_result.resources | map(attribute='status.containerStatuses', default=[]) | flatten
             | map(attribute='state.waiting.reason', default='its container has stopped') | first | default('the node has no such pod') }}.
