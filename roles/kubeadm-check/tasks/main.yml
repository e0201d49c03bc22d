- name: Check the inventory
  ansible.builtin.assert:
    that: groups['kube_control_plane'] | default([]) | length > 0
    fail_msg: The inventory has no host in the group kube_control_plane.
    quiet: true

- name: Gather the host's name and addresses
  ansible.builtin.setup:
    gather_subset: ["!all", network]

- name: Check for root
  ansible.builtin.assert:
    that: ansible_facts.effective_user_id == 0
    fail_msg: kubeadm needs root. Set ansible_become or become.
    quiet: true

# Hidden, because an old kubelet.conf holds the node's key.
- name: Read what kubeadm has left on the host
  ansible.builtin.slurp:
    src: "{{ item }}"
  loop: "{{ _kubeadm_paths.values() | list }}"
  register: _kubeadm_own_read
  failed_when: _kubeadm_own_read.content is undefined and _kubeadm_own_read.msg is not search('(?i)not found')
  no_log: true

# By delegation, since --limit may have left the control plane out of the play.
- name: Read what kubeadm has left on the control plane
  ansible.builtin.slurp:
    src: "{{ item }}"
  loop: "{{ _kubeadm_paths.values() | list }}"
  delegate_to: "{{ groups['kube_control_plane'][0] }}"
  run_once: true
  register: _kubeadm_control_read
  failed_when: _kubeadm_control_read.content is undefined and _kubeadm_control_read.msg is not search('(?i)not found')
  no_log: true

- name: Describe the cluster and the node
  ansible.builtin.set_fact:
    kubeadm_cluster:
      host: "{{ groups['kube_control_plane'][0] }}"
      exists: "{{ _kubeadm_control.api_server | length > 0 }}"
      version: "{{ _kubeadm_control.api_server | regex_findall('image: \\S+:v(\\d+[.]\\d+[.]\\d+)') | first | default('') }}"
      pod_subnet: "{{ _kubeadm_control.controller_manager | regex_findall('--cluster-cidr=(\\S+)') | first | default('') }}"
      service_subnet: "{{ _kubeadm_control.api_server | regex_findall('--service-cluster-ip-range=(\\S+)') | first | default('') }}"
      kubelet_config: "{{ _kubeadm_control.api_server and _kubeadm_control.kubelet_config | from_yaml or {} }}"
    kubeadm_node:
      has_joined: "{{ _kubeadm_own.kubeconfig | length > 0 }}"
      is_control_plane: "{{ _kubeadm_own.api_server | length > 0 }}"
      name: >-
        {{ (_kubeadm_own.kubeconfig and _kubeadm_own.kubelet_flags) | regex_findall('--hostname-override=([\w.-]+)') | last
           | default(ansible_facts.nodename if _kubeadm_own.kubeconfig else kube_node_name or ansible_facts.nodename) | lower }}
      address: "{{ kube_node_ip or ansible_facts.default_ipv4.address | default('') }}"

- name: Check that the host is new or belongs to this cluster
  ansible.builtin.assert:
    that: is_new or (kubeadm_cluster.exists and _kubeadm_own_authorities | intersect(_kubeadm_cluster_authorities) | length > 0)
    fail_msg: >-
      {{ inventory_hostname }} belongs to another cluster:
      {{ 'its certificate authority is not that of ' ~ kubeadm_cluster.host if kubeadm_cluster.exists
         else 'it has the files of a node, and ' ~ kubeadm_cluster.host ~ ' runs no control plane' }}.
      Take it out of the inventory, or run `kubeadm reset` on it yourself. Nothing was changed.
    quiet: true
  vars:
    # Before there is a cluster, the control plane may hold an authority of your own, which kubeadm then uses.
    is_new: "{{ not kubeadm_node.has_joined and (_kubeadm_own_authorities == [] or inventory_hostname == kubeadm_cluster.host) }}"

# k3s, RKE2 and cloud images keep their files elsewhere. A kubelet that only the role node has started does not get as far as listening.
- name: Check for the kubelet of a cluster that kubeadm did not make
  when:
    - not kubeadm_node.has_joined and _kubeadm_own_authorities == []
    - kube_config_dir | default('/etc/kubernetes') == '/etc/kubernetes' and openshift_deployment_type | default('') is falsy
  block:
    # 280A is 10250, and 0A is the state LISTEN.
    - name: Look for a program on the kubelet's port
      ansible.builtin.command:
        argv: [grep, --no-messages, --extended-regexp, ':280A [0:]+ 0A ', /proc/net/tcp, /proc/net/tcp6]
      register: _kubeadm_listeners
      check_mode: false
      changed_when: false
      failed_when: "'stdout' not in _kubeadm_listeners"

    - name: Refuse a host that runs another kubelet
      ansible.builtin.assert:
        that: _kubeadm_listeners.stdout | length == 0
        fail_msg: >-
          {{ inventory_hostname }} seems to belong to another cluster: it has none of kubeadm's files, and a program listens on 10250, the kubelet's port.
          Take it out of the inventory, or stop that program yourself. Nothing was changed.
        quiet: true

- name: Check the node's name and address
  vars:
    namesakes: >-
      {{ ansible_play_hosts | zip(ansible_play_hosts | map('extract', hostvars, ['kubeadm_node', 'name']) | map('default', ''))
         | selectattr('1', 'eq', kubeadm_node.name) | map('first') | list }}
    rules:
      - text: The node's name, '{{ kubeadm_node.name }}', is not a DNS name. Set kube_node_name, or rename the host.
        holds: "{{ kubeadm_node.name is match('[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$') }}"
      - text: "{{ namesakes | join(' and ') }} would share the node name '{{ kubeadm_node.name }}'. Set kube_node_name, or rename the hosts."
        holds: "{{ namesakes | length == 1 }}"
      - text: kube_node_name is {{ kube_node_name }}, and the host has joined as {{ kubeadm_node.name }}. A node cannot be renamed.
        holds: "{{ (kube_node_name | lower or kubeadm_node.name) == kubeadm_node.name }}"
      - text: kube_node_ip must be one of this host's IPv4 addresses ({{ ansible_facts.all_ipv4_addresses | join(', ') }}).
        holds: "{{ kubeadm_node.has_joined or kubeadm_node.address in ansible_facts.all_ipv4_addresses }}"
  ansible.builtin.assert:
    that: rules | rejectattr('holds') | list == []
    fail_msg: "{{ rules | rejectattr('holds') | map(attribute='text') | join(' ') }}"
    quiet: true
