- name: Check the variables
  ansible.builtin.import_tasks: check.yml

- name: Read the cluster
  ansible.builtin.include_role:
    name: kubeadm-check
  when: kubeadm_cluster is undefined

# Check mode has joined no host and applied no pod network.
- name: Wait until the node is Ready
  when: not ansible_check_mode
  block:
    - name: Wait until the node is Ready
      kubernetes.core.k8s_info:
        kubeconfig: /etc/kubernetes/admin.conf
        kind: Node
        name: "{{ kubeadm_node.name }}"
        wait: true
        wait_condition: { type: Ready }
        wait_sleep: 2
        wait_timeout: "{{ node_ready_timeout }}"
      delegate_to: "{{ kubeadm_cluster.host }}"
      register: _node_ready_wait
      # kubernetes.core succeeds for a node that never appears.
      failed_when: _node_ready_wait is failed or _node_ready_wait.resources | length == 0

  rescue:
    - name: Ask why the node is not Ready
      kubernetes.core.k8s_info:
        kubeconfig: /etc/kubernetes/admin.conf
        kind: Node
        name: "{{ kubeadm_node.name }}"
      delegate_to: "{{ kubeadm_cluster.host }}"
      register: _node_ready_last

    - name: Report the node that is not Ready
      ansible.builtin.fail:
        msg: >-
          The node {{ kubeadm_node.name }} is not Ready after {{ node_ready_timeout }} seconds:
          {{ _node_ready_last.resources | map(attribute='status.conditions', default=[]) | flatten | selectattr('type', 'eq', 'Ready')
             | map(attribute='message') | first | default('the cluster has no such node') }}.
