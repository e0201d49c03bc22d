# Always afresh: a cached address that the host has since lost would end up in resolv.conf.
- name: Gather the facts that the role needs
  ansible.builtin.setup:
    gather_subset: ["!all", network]

- name: Check the host
  ansible.builtin.assert:
    that: ansible_facts.service_mgr == 'systemd' and ansible_facts.effective_user_id == 0
    fail_msg: The role node needs a host that runs systemd, and root there. Set ansible_become or become.
    quiet: true

# The argument spec lets text pass for a list or a mapping, but does not convert it.
- name: Check the lists and mappings
  vars:
    names:
      - kube_node_rpms
      - kube_node_debs
      - node_kernel_modules
      - node_sysctls
      - node_containerd_packages
      - node_containerd_options
      - node_registry_mirrors
      - kubelet_options
      - kubelet_additional_options
      - node_kubelet_config
      - node_dns_upstreams
      - openshift_node_dnsmasq_except_interfaces
    wrong: "{{ names | zip(query('ansible.builtin.vars', *names)) | selectattr('1', 'string') | map('first') | list }}"
  ansible.builtin.assert:
    that: wrong == []
    fail_msg: "{{ wrong | join(', ') }} must be a YAML list or mapping, not text."
    quiet: true

- name: Check each variable
  vars:
    rules:
      - text: node_package_manager must be apt, dnf, dnf5 or yum.
        holds: "{{ _node_package_manager in ['apt', 'dnf', 'dnf5', 'yum'] }}"
      - text: openshift_deployment_type must be empty on a host that uses apt.
        holds: "{{ not (_node_is_openshift and _node_uses_apt) }}"
      - text: kube_version must be a release, such as 1.34.3.
        holds: "{{ kube_version | string is match('(v?1[.][0-9]+[.][0-9]+)?$') }}"
      - text: kube_package_mirror, kube_apt_repository, kube_rpm_repository and kube_package_key_url must be URLs without a login.
        holds: >-
          {{ [kube_package_mirror, kube_apt_repository, kube_rpm_repository, kube_package_key_url]
             | select | reject('match', _node_url_pattern) | list == [] }}
      - text: kube_package_key_fingerprint must be 40 hexadecimal digits.
        holds: "{{ kube_package_key_fingerprint | string is match('[0-9A-Fa-f]{40}$') }}"
      - text: node_registry_mirrors must map each registry's name to a URL without a login.
        holds: >-
          {{ node_registry_mirrors | reject('match', '\w[\w.-]*(:\d+)?$') | list == []
             and node_registry_mirrors.values() | map('string') | reject('match', _node_url_pattern) | list == [] }}
      - text: node_containerd_options must map dotted keys to text, numbers, booleans or lists.
        holds: "{{ node_containerd_options.values() | select('mapping') | list == [] }}"
      - text: kube_image_repository and kube_pause_image must name images, with no scheme such as https.
        holds: "{{ [kube_image_repository, kube_pause_image] | reject('match', '\\w[\\w.:@-]*(/[\\w.:@-]+)*$') | list == [] }}"
      - text: dns_domain must be a domain name.
        holds: "{{ dns_domain is match(_node_name_pattern) }}"
      - text: node_dns_probe_name must be a host name.
        holds: "{{ _node_probe_name is match(_node_name_pattern) and _node_probe_name is not match(_node_address_pattern) }}"
      - text: node_cluster_dns must be an IP address.
        holds: "{{ not node_cluster_dns or node_cluster_dns is match(_node_address_pattern) }}"
      - text: kube_service_subnet must be an IPv4 subnet, such as 10.96.0.0/12.
        holds: "{{ kube_service_subnet | string is match('(([0-9]+[.]){3}[0-9]+/[0-9]+)?$') }}"
      - text: node_dns_upstreams must be a list of IP addresses.
        holds: "{{ node_dns_upstreams | map('string') | reject('match', _node_address_pattern) | list == [] }}"
      - text: openshift_node_dnsmasq_additional_config_file must be a file on the controller.
        holds: >-
          {{ not openshift_node_dnsmasq_additional_config_file
             or query('ansible.builtin.first_found', openshift_node_dnsmasq_additional_config_file, skip=true) | length > 0 }}
      - text: kube_config_dir must be an absolute path.
        holds: "{{ kube_config_dir is match('/') }}"
      - text: kube_manifest_dir must be an absolute path.
        holds: "{{ kube_manifest_dir is match('/') }}"
      - text: kubelet_options and kubelet_additional_options must hold options, each on one line.
        holds: "{{ (kubelet_options + kubelet_additional_options) | map('string') | select('search', '\\n') | list == [] }}"
  ansible.builtin.assert:
    that: rules | rejectattr('holds') | list == []
    fail_msg: "{{ rules | rejectattr('holds') | map(attribute='text') | join(' ') }}"
    quiet: true
