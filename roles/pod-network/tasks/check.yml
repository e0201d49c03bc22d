- name: Read the cluster
  ansible.builtin.include_role:
    name: kubeadm-check
  when: kubeadm_cluster is undefined

- name: Check the network
  run_once: true
  delegate_to: "{{ kubeadm_cluster.host }}"
  block:
    - name: List the networks that the control plane has
      ansible.builtin.shell: if [ -d /etc/cni/net.d ]; then ls /etc/cni/net.d; fi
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
            holds: "{{ not (pod_network_manifest and pod_network_state == 'present' and _pod_network_cni_file | basename in _pod_network_cni_files) }}"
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
