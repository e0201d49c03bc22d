- name: Read the cluster
  ansible.builtin.include_role:
    name: kubeadm-check
  when: kubeadm_cluster is undefined

- name: Check the control plane's hosts
  vars:
    hosts: "{{ groups['kube_control_plane'] }}"
    rules:
      - text: >-
          kube_control_plane lists {{ hosts | join(', ') }}. The roles create a control plane of one host, and add no host to one.
          List one, or join the others with kubeadm yourself.
        holds: "{{ hosts | length == 1 or (kubeadm_cluster.exists and (kubeadm_node.is_control_plane or inventory_hostname not in hosts)) }}"
      - text: "{{ kubeadm_cluster.host }} runs no control plane yet, and is left out of this run."
        holds: "{{ kubeadm_cluster.exists or kubeadm_cluster.host in ansible_play_hosts_all }}"
      - text: kube_config_dir and kube_manifest_dir must keep their defaults, since kubeadm knows no others.
        holds: >-
          {{ kubeadm_node.has_joined or (kube_config_dir | default('/etc/kubernetes') == '/etc/kubernetes'
             and kube_manifest_dir | default('/etc/kubernetes/manifests') == '/etc/kubernetes/manifests') }}
      - text: kube_pod_subnet is {{ kube_pod_subnet }}, and the cluster has '{{ kubeadm_cluster.pod_subnet }}'. It cannot be changed.
        holds: "{{ not kubeadm_cluster.exists or kube_pod_subnet in ['', kubeadm_cluster.pod_subnet] }}"
      - text: kube_service_subnet is {{ kube_service_subnet }}, and the cluster has '{{ kubeadm_cluster.service_subnet }}'. It cannot be changed.
        holds: "{{ not kubeadm_cluster.exists or kube_service_subnet in ['', kubeadm_cluster.service_subnet] }}"
      - text: kube_pod_subnet must be an IPv4 subnet with room for a /24 on each node, such as 10.244.0.0/16.
        holds: "{{ kubeadm_cluster.exists or (_kubeadm_pod_subnet is match(_kubeadm_subnet_pattern) and 8 <= _kubeadm_pod_subnet.split('/')[1] | int <= 23) }}"
      - text: kube_service_subnet must be an IPv4 subnet from /12 to /28, such as 10.96.0.0/12.
        holds: >-
          {{ kubeadm_cluster.exists
             or (_kubeadm_service_subnet is match(_kubeadm_subnet_pattern) and 12 <= _kubeadm_service_subnet.split('/')[1] | int <= 28) }}
      - text: kubeadm_init_config and kubeadm_cluster_config must be mappings, and kubeadm_extra_documents and kubeadm_ignore_preflight_errors lists.
        holds: "{{ [kubeadm_init_config, kubeadm_cluster_config, kubeadm_extra_documents, kubeadm_ignore_preflight_errors] | select('string') | list == [] }}"
  ansible.builtin.assert:
    that: rules | rejectattr('holds') | list == []
    fail_msg: "{{ rules | rejectattr('holds') | map(attribute='text') | join(' ') }}"
    quiet: true

- name: Check that the subnets are apart
  ansible.builtin.assert:
    that: _kubeadm_ranges[0][1] < _kubeadm_ranges[1][0] and _kubeadm_ranges[1][1] < _kubeadm_ranges[2][0]
    fail_msg: >-
      kube_pod_subnet ({{ _kubeadm_pod_subnet }}), kube_service_subnet ({{ _kubeadm_service_subnet }})
      and this host's address ({{ kubeadm_node.address }}) must not overlap.
    quiet: true
  when: not kubeadm_cluster.exists

- name: Check that an earlier kubeadm init has finished
  when: kubeadm_cluster.exists and inventory_hostname == kubeadm_cluster.host
  block:
    - name: Look for the mark of an unfinished kubeadm init
      ansible.builtin.stat:
        path: "{{ _kubeadm_unfinished_file }}"
      register: _kubeadm_unfinished

    - name: Refuse a half-made control plane
      ansible.builtin.assert:
        that: not _kubeadm_unfinished.stat.exists
        fail_msg: >-
          An earlier kubeadm init did not finish on this host. To start again, run `kubeadm reset` there yourself.
          If you have completed it by hand, remove {{ _kubeadm_unfinished_file }}.
        quiet: true
