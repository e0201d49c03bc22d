- name: Read the cluster
  ansible.builtin.include_role:
    name: kubeadm-check
  when: kubeadm_cluster is undefined

- name: Check the network
  run_once: true
  delegate_to: "{{ kubeadm_cluster.host }}"
  block:
    - name: List the networks that the control plane has
      ansible.builtin.shell: "{{ _pod_network_list_files }}"
      register: _pod_network_found
      check_mode: false
      changed_when: false

    - name: Check the variables
      vars:
        rules:
          - text: pod_network_port must be from 1 to 65535.
            holds: "{{ 0 < pod_network_port | int < 65536 }}"
          - text: pod_network_checksum is set, and pod_network_manifest is not.
            holds: "{{ pod_network_manifest is truthy or pod_network_checksum is falsy }}"
          - text: >-
              pod_network_manifest is set, and the cluster runs the role's own network.
              Remove that first, with pod_network_state=absent and no pod_network_manifest.
            holds: "{{ not (pod_network_manifest and pod_network_state == 'present' and _pod_network_cni_file | basename in _pod_network_found.stdout_lines) }}"
          - text: >-
              The role's own network needs a cluster with one IPv4 subnet for pods, and this one has '{{ kubeadm_cluster.pod_subnet }}'.
              Set pod_network_manifest.
            holds: >-
              {{ [pod_network_manifest, _pod_network_other_files, pod_network_state == 'absent', not kubeadm_cluster.exists,
                  kubeadm_cluster.pod_subnet is match('[0-9.]+/[0-9]+$')] is any }}
      ansible.builtin.assert:
        that: rules | rejectattr('holds') | list == []
        fail_msg: "{{ rules | rejectattr('holds') | map(attribute='text') | join(' ') }}"
        quiet: true

    - name: Read pod_network_manifest
      ansible.builtin.import_role:
        name: read-manifest
      vars:
        manifest_source: "{{ pod_network_manifest }}"
        manifest_checksum: "{{ pod_network_checksum }}"
        manifest_source_name: pod_network_manifest
        manifest_checksum_name: pod_network_checksum
      when: pod_network_manifest is truthy

# `kubeadm reset` leaves these files. With one, a node is Ready and yet runs no pod.
- name: Check that a new node has no other network
  when:
    - not kubeadm_node.has_joined and pod_network_state == 'present' and pod_network_manifest is falsy
    - not kubeadm_cluster.exists or _pod_network_other_files | length == 0
  block:
    - name: List the networks that the new node has
      ansible.builtin.shell: "{{ _pod_network_list_files }}"
      register: _pod_network_own_found
      check_mode: false
      changed_when: false

    - name: Refuse the files of another network
      ansible.builtin.assert:
        that: leftovers == []
        fail_msg: >-
          /etc/cni/net.d on {{ inventory_hostname }} has {{ leftovers | join(', ') }}, perhaps from an earlier cluster.
          Remove that, or set pod_network_manifest. To keep it as the pod network, run with --skip-tags pod-network.
        quiet: true
      vars:
        leftovers: "{{ _pod_network_own_found.stdout_lines | select('search', _pod_network_other_pattern) | list }}"
