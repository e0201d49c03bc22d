# Afresh, since an earlier play may have created the control plane.
- name: Read the cluster
  ansible.builtin.import_role:
    name: kubeadm-check

- name: Check the variables
  ansible.builtin.import_tasks: check.yml

- name: Set up the network
  run_once: true
  delegate_to: "{{ kubeadm_cluster.host }}"
  vars:
    keeps_other_network: "{{ not pod_network_manifest and _pod_network_other_files | length > 0 }}"
    has_server: "{{ kubeadm_cluster.exists or not ansible_check_mode }}"
  block:
    - name: Report the network that the cluster already has
      ansible.builtin.debug:
        msg: The cluster has a pod network ({{ _pod_network_other_files | join(', ') }}), so the role adds none.
      when: pod_network_state == 'present' and keeps_other_network

    - name: Report that the network would be applied
      ansible.builtin.debug:
        msg: The pod network would be applied to the new cluster.
      changed_when: true
      when: pod_network_state == 'present' and not keeps_other_network and not has_server

    - name: Apply the network
      kubernetes.core.k8s:
        kubeconfig: "{{ _pod_network_kubeconfig }}"
        definition: "{{ _pod_network_objects }}"
        apply: true
        server_side_apply: { field_manager: tsible-pod-network, force_conflicts: true }
        hidden_fields: [metadata.managedFields]
      when: pod_network_state == 'present' and not keeps_other_network and has_server

    # The pods must be gone before their files are removed, or they would write them again.
    - name: Delete the network
      kubernetes.core.k8s:
        kubeconfig: "{{ _pod_network_kubeconfig }}"
        definition: "{{ _pod_network_objects | reverse | list }}"
        state: absent
        delete_options: { propagationPolicy: Foreground }
        wait: true
      when: pod_network_state == 'absent' and kubeadm_cluster.exists

- name: Remove the role's own network from the host
  when: pod_network_state == 'absent' and not pod_network_manifest
  block:
    - name: Remove the network's CNI configuration
      ansible.builtin.file:
        path: "{{ _pod_network_cni_file }}"
        state: absent

    - name: Remove the network's devices
      ansible.builtin.command:
        cmd: ip link delete {{ item }}
        removes: /sys/class/net/{{ item }}
      loop: [pods.vxlan, pods0]

    - name: Remove the network's firewall rules
      ansible.builtin.iptables:
        table: "{{ item.table }}"
        chain: "{{ item.chain }}"
        source: "{{ item.source | default(omit) }}"
        destination: "{{ item.destination | default(omit) }}"
        jump: "{{ item.jump }}"
        comment: pod-network
        state: absent
      loop:
        - { table: nat, chain: POSTROUTING, source: "{{ subnet }}", destination: "!{{ subnet }}", jump: MASQUERADE }
        - { table: filter, chain: FORWARD, source: "{{ subnet }}", jump: ACCEPT }
        - { table: filter, chain: FORWARD, destination: "{{ subnet }}", jump: ACCEPT }
      vars:
        subnet: "{{ kubeadm_cluster.pod_subnet }}"
      when: subnet is match('[0-9.]+/[0-9]+$')
