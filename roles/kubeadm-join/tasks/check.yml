- name: Read the cluster
  ansible.builtin.include_role:
    name: kubeadm-check
  when: kubeadm_cluster is undefined

- name: Check the variables
  vars:
    rules:
      - text: kubeadm_join_token_ttl must be a number of seconds or minutes, such as 10m.
        holds: "{{ kubeadm_join_token_ttl | string is match('[1-9][0-9]*[sm]$') }}"
      - text: kubeadm_join_config and kubeadm_drain_options must be mappings, and kubeadm_ignore_preflight_errors a list.
        holds: "{{ [kubeadm_join_config, kubeadm_drain_options, kubeadm_ignore_preflight_errors] | select('string') | list == [] }}"
      - text: kubeadm_join_state is absent, and the role removes no host of the control plane.
        holds: "{{ kubeadm_join_state == 'present' or (_kubeadm_is_worker and not kubeadm_node.is_control_plane) }}"
  ansible.builtin.assert:
    that: rules | rejectattr('holds') | list == []
    fail_msg: "{{ rules | rejectattr('holds') | map(attribute='text') | join(' ') }}"
    quiet: true

- name: Check that the node's name is free
  when: _kubeadm_must_join and kubeadm_cluster.exists
  block:
    - name: Ask for a node of the same name
      ansible.builtin.command: >-
        kubectl --kubeconfig={{ _kubeadm_admin_conf }} get node {{ kubeadm_node.name }} --ignore-not-found
        --output='jsonpath={.status.conditions[?(@.type=="Ready")].status}'
      delegate_to: "{{ kubeadm_cluster.host }}"
      register: _kubeadm_namesake
      check_mode: false
      changed_when: false

    - name: Refuse the name of a node that is Ready
      ansible.builtin.assert:
        that: _kubeadm_namesake.stdout != 'True'
        fail_msg: The cluster already has a Ready node named {{ kubeadm_node.name }}. Set kube_node_name, or rename the host.
        quiet: true
