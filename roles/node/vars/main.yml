_node_is_openshift: "{{ openshift_deployment_type | length > 0 }}"
_node_service: "{{ openshift_service_type ~ '-node' if _node_is_openshift else 'kubelet' }}"
_node_uses_apt: "{{ node_package_manager == 'apt' }}"
_node_openshift_packages: >-
  {{ [openshift_service_type ~ '-node' ~ openshift_pkg_version, 'conntrack-tools']
     + ([openshift_service_type ~ '-sdn-ovs' ~ openshift_pkg_version] if openshift_node_use_openshift_sdn | bool else []) }}
# Debian's package `dnsmasq` would start a daemon on every address as it is installed.
_node_packages: >-
  {{ (_node_openshift_packages if _node_is_openshift else kube_node_debs if _node_uses_apt else kube_node_rpms)
     + (['dnsmasq-base' if _node_uses_apt else 'dnsmasq'] if node_dnsmasq_enabled | bool else []) }}
_node_proxy: >-
  {{ {'http_proxy': http_proxy, 'https_proxy': https_proxy, 'no_proxy': no_proxy} | dict2items | selectattr('value') | items2dict }}

_node_address_pattern: '^(((25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(25[0-5]|2[0-4]\d|1?\d?\d)|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*(%[\w.-]+)?)$'
_node_name_pattern: '^[A-Za-z0-9][\w-]*(\.[\w-]+)*\.?$'
_node_own_addresses: "{{ ansible_facts.all_ipv4_addresses | default([]) + ansible_facts.all_ipv6_addresses | default([]) }}"

_node_saved_resolv_conf: /etc/origin/node/resolv.conf
_node_previous_resolv_conf: /etc/origin/node/resolv.conf.previous
_node_network_manager_conf: /etc/NetworkManager/conf.d/99-origin-dns.conf
_node_probe_name: "{{ node_dns_probe_name | regex_replace('[.]$', '') }}."
# Resolves the name as the C library would if standard input were resolv.conf. The empty /etc exists for this one process only.
_node_probe_candidate:
  - unshare
  - --mount
  - sh
  - -c
  - mount -n -t tmpfs tmpfs /etc && cat > /etc/resolv.conf && exec getent -s hosts:dns hosts "$1"
  - probe
  - "{{ _node_probe_name }}"
_node_probe_system: [getent, hosts, "{{ _node_probe_name }}"]
_node_probe_environment:
  RES_OPTIONS: timeout:2 attempts:2

_node_kubelet_config:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  authentication:
    anonymous: {enabled: false}
    webhook: {enabled: true}
    x509: {clientCAFile: "{{ kube_config_dir }}/pki/ca.crt"}
  authorization: {mode: Webhook}
  cgroupDriver: systemd
  clusterDNS: ["{{ node_cluster_dns }}"]
  clusterDomain: "{{ dns_domain }}"
  failSwapOn: "{{ disable_swap | bool }}"
  # The cluster's DNS server inherits this file. Through the node's dnsmasq it would ask itself.
  resolvConf: "{{ _node_saved_resolv_conf if node_dnsmasq_enabled | bool else '/etc/resolv.conf' }}"
  rotateCertificates: true
  staticPodPath: "{{ kube_manifest_dir }}"
