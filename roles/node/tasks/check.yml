# Always afresh: a cached address that the host has since lost would end up in resolv.conf.
- name: Gather the facts that the role needs
  ansible.builtin.setup:
    gather_subset: ["!all", network]

- name: Check each variable
  ansible.builtin.assert:
    that: item.valid
    fail_msg: "{{ item.name }} must be {{ item.rule }}."
    quiet: true
  loop_control:
    label: "{{ item.name }}"
  loop:
    - name: node_package_manager
      rule: apt, dnf, dnf5 or yum
      valid: "{{ node_package_manager in ['apt', 'dnf', 'dnf5', 'yum'] }}"
    - name: openshift_deployment_type
      rule: empty on a host that uses apt
      valid: "{{ not (_node_is_openshift and _node_uses_apt) }}"
    - name: dns_domain
      rule: a domain name
      valid: "{{ dns_domain is match(_node_name_pattern) }}"
    - name: node_dns_probe_name
      rule: a host name
      valid: "{{ node_dns_probe_name is match(_node_name_pattern) and node_dns_probe_name is not match(_node_address_pattern) }}"
    - name: node_cluster_dns
      rule: an IP address
      valid: "{{ node_cluster_dns is match(_node_address_pattern) }}"
    - name: node_dns_upstreams
      rule: a list of IP addresses
      valid: "{{ node_dns_upstreams | map('string') | reject('match', _node_address_pattern) | list == [] }}"
    - name: openshift_dns_ip
      rule: one of this host's addresses ({{ _node_own_addresses | join(', ') }})
      valid: "{{ openshift_dns_ip in _node_own_addresses or not node_dnsmasq_enabled | bool }}"
    - name: openshift_node_dnsmasq_additional_config_file
      rule: a file on the controller
      valid: >-
        {{ not openshift_node_dnsmasq_additional_config_file
           or query('ansible.builtin.first_found', openshift_node_dnsmasq_additional_config_file, skip=true) | length > 0 }}
    - name: kube_config_dir
      rule: an absolute path
      valid: "{{ kube_config_dir is match('/') }}"
    - name: kube_manifest_dir
      rule: an absolute path
      valid: "{{ kube_manifest_dir is match('/') }}"

# The argument spec lets text pass for a list or a mapping, but does not convert it.
- name: Check the lists and mappings
  ansible.builtin.assert:
    that: lookup('ansible.builtin.vars', item) is not string and lookup('ansible.builtin.vars', item) is iterable
    fail_msg: "{{ item }} must be a YAML list or mapping, not text."
    quiet: true
  loop:
    - kube_node_rpms
    - kube_node_debs
    - node_kernel_modules
    - node_sysctls
    - kubelet_options
    - kubelet_additional_options
    - node_kubelet_config
    - openshift_node_dnsmasq_except_interfaces

- name: Check the host
  ansible.builtin.assert:
    that: ansible_facts.service_mgr == 'systemd' and ansible_facts.effective_user_id == 0
    fail_msg: The role node needs a host that runs systemd, and root there. Set ansible_become or become.
    quiet: true
