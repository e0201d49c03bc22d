- name: Check the version
  vars:
    source: "{{ 'kube_version' if _node_asked_version else 'The version' }}"
    cluster: "{{ _node_cluster_version }}"
    behind: "{{ cluster.split('.')[1] | int - _node_minor if cluster else 0 }}"
    rules:
      - text: "{{ source }} is {{ _node_version }}, and the role needs 1.31 or later."
        holds: "{{ _node_minor >= 31 }}"
      - text: "{{ source }} is {{ _node_version }}, and a kubelet must not be newer than the control plane's {{ cluster }}."
        holds: "{{ behind >= 0 and not (cluster and _node_outdated_packages and _node_version is version(cluster, '>')) }}"
      - text: >-
          {{ source }} is {{ _node_version }}, too old for the control plane's {{ cluster }}.
          A new node needs the same minor release, and no kubelet may be more than three behind.
        holds: "{{ behind <= (3 if _node_has_joined else 0) }}"
      - text: >-
          kube_version is {{ _node_version }}, and this node runs {{ _node_kubelet_version }}.
          The role changes only the patch release of a packaged kubelet. Upgrade with kubeadm first.
        holds: >-
          {{ not _node_has_joined or _node_version == _node_kubelet_version
             or ('kubelet' in _node_installed and _node_kubelet_version.split('.')[1] | int == _node_minor) }}
  ansible.builtin.assert:
    that: rules | rejectattr('holds') | list == []
    fail_msg: "{{ rules | rejectattr('holds') | map(attribute='text') | first | default('') }}"
    quiet: true
  when: not _node_is_openshift

- name: Check the other variables against the host
  vars:
    rules:
      - text: openshift_dns_ip must be one of this host's addresses ({{ _node_own_addresses | join(', ') }}).
        holds: "{{ _node_dns_ip in _node_own_addresses or not _node_manages_dns }}"
      - text: >-
          dns_domain, which is cluster_name unless you set it, is {{ dns_domain }}.
          The cluster's domain is {{ _node_kubeadm_config.clusterDomain | default('') }}.
        holds: "{{ _node_domain == _node_kubeadm_config.clusterDomain | default(_node_domain, true) }}"
      - text: kubectl is needed to check this node after a restart. Install it, or add it to kube_node_debs or kube_node_rpms.
        holds: "{{ _node_kubectl_path.rc | default(0) == 0 or 'kubectl' in _node_held_packages }}"
      - text: The kubelet takes its unit from the package kubeadm. Add that to kube_node_debs or kube_node_rpms.
        holds: "{{ _node_is_openshift or _node_has_joined or 'kubeadm' in _node_held_packages or 'kubeadm' in _node_installed }}"
      - text: >-
          /etc/resolv.conf names a server on loopback, which pods cannot reach.
          Set node_dns_upstreams, or resolvConf in node_kubelet_config.
        holds: >-
          {{ _node_has_joined or _node_is_openshift or not _node_has_loopback_dns or 'resolvConf' in node_kubelet_config
             or _node_kubelet_config.resolvConf | default('') != '/etc/resolv.conf' }}
  ansible.builtin.assert:
    that: rules | rejectattr('holds') | list == []
    fail_msg: "{{ rules | rejectattr('holds') | map(attribute='text') | join(' ') }}"
    quiet: true
