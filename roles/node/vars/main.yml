# --- The host, as tasks/read-host.yml found it ---

_node_texts: >-
  {{ dict(_node_read.results | map(attribute='item') | zip(_node_read.results | map(attribute='content', default='') | map('b64decode'))) }}
_node_stats: "{{ dict(_node_paths.results | map(attribute='item') | zip(_node_paths.results | map(attribute='stat'))) }}"
_node_installed: "{{ dict(_node_package_query.stdout | regex_findall('(?m)^installed (\\S+) (?:\\d+:)?(\\d+[.]\\d+[.]\\d+)')) }}"
_node_own_addresses: "{{ ansible_facts.all_ipv4_addresses | default([]) + ansible_facts.all_ipv6_addresses | default([]) }}"

_node_kubeconfig: "{{ kube_config_dir }}/kubelet.conf"
_node_has_joined: "{{ not _node_is_openshift and _node_stats[_node_kubeconfig].size | default(0) > 0 }}"
# The role kubeadm-check sets kubeadm_cluster. A host that is about to join will get the cluster's configuration.
_node_kubeadm_config: "{{ _node_texts['/var/lib/kubelet/config.yaml'] | from_yaml or kubeadm_cluster.kubelet_config | default({}) }}"
_node_other_flags: >-
  {{ ([_node_unit.stdout | default('')]
      + ['/var/lib/kubelet/kubeadm-flags.env', '/etc/default/kubelet', '/etc/sysconfig/kubelet'] | map('extract', _node_texts) | list
      + kubelet_options + kubelet_additional_options) | join('\n') | regex_replace('(?m)^\s*#.*', '') }}
_node_name: >-
  {{ (_node_other_flags | regex_findall('--hostname-override[= ]([\w.-]+)') | last | default(kube_node_name or ansible_facts.nodename)) | lower }}

_node_address_pattern: '^(((25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(25[0-5]|2[0-4]\d|1?\d?\d)|[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*(%[\w.-]+)?)$'
_node_name_pattern: '^[A-Za-z0-9][\w-]*(\.[\w-]+)*\.?$'
_node_url_pattern: '^(https?://[^\s/@]+|file://)(/\S*)?$'

# --- Packages ---

_node_is_openshift: "{{ openshift_deployment_type | length > 0 }}"
_node_package_manager: "{{ node_package_manager or ansible_facts.pkg_mgr }}"
_node_uses_apt: "{{ _node_package_manager == 'apt' }}"
_node_proxy: >-
  {{ {'http_proxy': http_proxy, 'https_proxy': https_proxy, 'no_proxy': no_proxy} | dict2items | selectattr('value') | items2dict }}

_node_default_version: 1.34.3
_node_listed_packages: "{{ [] if _node_is_openshift else kube_node_debs if _node_uses_apt else kube_node_rpms }}"
_node_kubernetes_pattern: '^(kubelet|kubeadm|kubectl)(?:[=-]\d.*)?$'
_node_asked_version: >-
  {{ kube_version | string | regex_replace('^v', '')
     or _node_listed_packages | join(' ') | regex_findall('\bkubelet[=-](\d+[.]\d+[.]\d+)') | first | default('') }}
_node_kubelet_version: "{{ _node_installed.kubelet | default(_node_program_version.stdout | default('') | regex_search('\\d+[.]\\d+[.]\\d+') or '') }}"
# Before there is a cluster, it is the version that the control plane's host is about to get.
_node_cluster_version: >-
  {{ '' if kubeadm_cluster is undefined else kubeadm_cluster.version if kubeadm_cluster.exists
     else hostvars[kubeadm_cluster.host]._node_own_version | default('') }}
_node_version: "{{ _node_asked_version or (_node_has_joined and _node_kubelet_version) or _node_cluster_version or _node_own_version }}"
_node_minor: "{{ _node_version.split('.')[1] | int }}"

# A node whose kubelet came from no package keeps its programs.
_node_held_packages: >-
  {{ [] if _node_has_joined and 'kubelet' not in _node_installed
     else _node_listed_packages | select('match', _node_kubernetes_pattern) | map('regex_replace', _node_kubernetes_pattern, '\1') | list }}
_node_outdated_packages: >-
  {%- set names = [] -%}
  {%- for name in _node_held_packages if name not in _node_installed
        or (_node_installed[name] != _node_version and (_node_asked_version or not _node_has_joined)) -%}
    {%- set _ = names.append(name) -%}
  {%- endfor -%}
  {{ names }}
_node_openshift_packages: >-
  {{ [openshift_service_type ~ '-node' ~ openshift_pkg_version, 'conntrack-tools']
     + ([openshift_service_type ~ '-sdn-ovs' ~ openshift_pkg_version] if openshift_node_use_openshift_sdn | bool else []) }}
# Debian's package `dnsmasq` would start a daemon on every address as it is installed.
_node_other_packages: >-
  {{ (_node_openshift_packages if _node_is_openshift else _node_listed_packages | reject('match', _node_kubernetes_pattern) | list)
     + (_node_containerd_packages if _node_manages_containerd else [])
     + (['dnsmasq-base' if _node_uses_apt else 'dnsmasq'] if _node_manages_dns else []) }}

_node_given_repository: "{{ kube_apt_repository if _node_uses_apt else kube_rpm_repository }}"
_node_repository: >-
  {{ (_node_given_repository
      or (kube_package_mirror or 'https://pkgs.k8s.io').rstrip('/') ~ '/core:/stable:/v1.' ~ _node_minor ~ ('/deb' if _node_uses_apt else '/rpm')
     ).rstrip('/') }}
_node_key_url: "{{ kube_package_key_url or _node_repository ~ ('/Release.key' if _node_uses_apt else '/repodata/repomd.xml.key') }}"
_node_source_files:
  apt: /etc/apt/sources.list.d/kubernetes-node.sources
  dnf: /etc/yum.repos.d/kubernetes-node.repo
_node_source_file: "{{ _node_source_files.apt if _node_uses_apt else _node_source_files.dnf }}"
_node_apt_key: /etc/apt/keyrings/kubernetes-node.asc
_node_dnf_conf: "{{ '/etc/yum.conf' if _node_package_manager == 'yum' else '/etc/dnf/dnf.conf' }}"
_node_is_given_source: "{{ (kube_package_mirror or _node_given_repository) | length > 0 }}"
_node_may_use_own_source: "{{ _node_outdated_packages | length > 0 and not _node_is_given_source and not _node_texts[_node_source_file] }}"

# --- containerd ---

_node_containerd_config: /etc/containerd/config.toml
# Docker's containerd.io serves as well, and the distribution's package would remove it and Docker.
_node_containerd_packages: "{{ node_containerd_packages | reject('in', ['containerd'] if 'containerd.io' in _node_installed else []) | list }}"
_node_has_own_runtime: >-
  {{ _node_has_joined
     or _node_stats['/run/crio/crio.sock'].exists or _node_stats['/run/cri-dockerd.sock'].exists
     or 'containerd' not in _node_kubeadm_config.containerRuntimeEndpoint | default('containerd', true)
     or (_node_stats[_node_containerd_config].exists and _node_containerd_checksum not in _node_package_query.stdout) }}
# The package database has the checksum of a configuration file as it was shipped.
_node_containerd_checksum: "{{ _node_texts[_node_containerd_config] | hash('md5' if _node_uses_apt else 'sha256') }}"
_node_manages_containerd: >-
  {{ node_containerd_enabled | bool if node_containerd_enabled is defined
     else not _node_is_openshift and (_node_signature in _node_texts[_node_containerd_config] or not _node_has_own_runtime) }}
_node_signature: Written by the role node.

# --- DNS ---

_node_manages_dns: >-
  {{ node_dnsmasq_enabled | bool if node_dnsmasq_enabled is defined
     else [node_dns_probe_name, node_dns_upstreams, openshift_dns_ip, openshift_node_dnsmasq_additional_config_file, _node_is_openshift,
           _node_uses_own_dnsmasq] | select | list | length > 0 }}
_node_uses_own_dnsmasq: "{{ _node_signature in _node_texts['/etc/systemd/system/dnsmasq.service'] and _node_signature in _node_texts['/etc/resolv.conf'] }}"
_node_dns_ip: "{{ openshift_dns_ip or ansible_facts.default_ipv4.address | default('') }}"
_node_domain: "{{ _node_kubeadm_config.clusterDomain | default(dns_domain, true) if dns_domain == 'cluster.local' else dns_domain }}"
# kubeadm gives the DNS service the tenth address of the subnet.
_node_service_octets: "{{ (kube_service_subnet or '10.96.0.0/12').split('/')[0].split('.') }}"
_node_cluster_dns: >-
  {{ node_cluster_dns or _node_kubeadm_config.clusterDNS | default([], true) | first
     | default((_node_service_octets[:3] + [_node_service_octets[3] | int + 10]) | join('.')) }}

_node_saved_resolv_conf: /etc/origin/node/resolv.conf
_node_previous_resolv_conf: /etc/origin/node/resolv.conf.previous
_node_resolved_conf: /run/systemd/resolve/resolv.conf
# Where systemd-resolved and NetworkManager list the servers that they have now, also once they no longer write /etc/resolv.conf.
_node_live_resolv_confs: ["{{ _node_resolved_conf }}", /run/NetworkManager/no-stub-resolv.conf, /run/NetworkManager/resolv.conf]
_node_resolv_confs: "{{ ['/etc/resolv.conf', _node_saved_resolv_conf] + _node_live_resolv_confs }}"
_node_loopback_pattern: '127[.]|(::1?|0[.]0[.]0[.]0)$'
_node_listed_servers: >-
  {{ dict(_node_resolv_confs | zip(_node_resolv_confs | map('extract', _node_texts) | map('regex_findall', '(?m)^[ \t]*nameserver[ \t]+([^\s#;]+)'))) }}
_node_has_loopback_dns: "{{ _node_listed_servers['/etc/resolv.conf'] | select('match', _node_loopback_pattern) | list | length > 0 }}"
_node_network_manager_conf: /etc/NetworkManager/conf.d/99-origin-dns.conf
_node_follower_files:
  - /etc/origin/node/node-dns-upstreams.sh
  - /etc/systemd/system/node-dns-upstreams.service
  - /etc/systemd/system/node-dns-upstreams.path

_node_probe_name: "{{ (node_dns_probe_name or 'kubernetes.io').rstrip('.') }}"
# Resolves the name as the C library would if standard input were resolv.conf. The empty /etc exists for this one process only.
_node_probe_candidate:
  - unshare
  - --mount
  - sh
  - -c
  - mount -n -t tmpfs tmpfs /etc && cat > /etc/resolv.conf && exec getent -s hosts:dns hosts "$1"
  - probe
  - "{{ _node_probe_name }}."
_node_probe_system: [getent, hosts, "{{ _node_probe_name }}."]
_node_probe_environment:
  RES_OPTIONS: timeout:2 attempts:2

# --- The kubelet ---

_node_service: "{{ openshift_service_type ~ '-node' if _node_is_openshift else 'kubelet' }}"
_node_disables_swap: "{{ disable_swap | default(_node_kubeadm_config.failSwapOn | default(true)) | bool }}"

# Pods, the cluster's DNS server among them, inherit this file. An address on loopback would there be the pod's own.
_node_pod_resolv_conf: >-
  {{ _node_saved_resolv_conf if _node_manages_dns or _node_uses_own_dnsmasq
     else _node_resolved_conf if _node_texts[_node_resolved_conf]
     else _node_live_resolv_confs[1] if _node_has_loopback_dns and _node_texts[_node_live_resolv_confs[1]]
     else '/etc/resolv.conf' }}
_node_has_own_resolv_conf: >-
  {{ _node_kubeadm_config.resolvConf | default('/etc/resolv.conf')
     not in ['/etc/resolv.conf', '/run/systemd/resolve/stub-resolv.conf', _node_resolved_conf] }}

# Only what differs from kubeadm's own settings, which stay in force.
_node_kubelet_config: >-
  {{ {'apiVersion': 'kubelet.config.k8s.io/v1beta1', 'kind': 'KubeletConfiguration'} | combine(
       {} if _node_has_own_resolv_conf else {'resolvConf': _node_pod_resolv_conf},
       {} if disable_swap | default(true) | bool else {'failSwapOn': false},
       {} if dns_domain == 'cluster.local' else {'clusterDomain': dns_domain},
       {'clusterDNS': [node_cluster_dns]} if node_cluster_dns else {},
       {} if kube_manifest_dir == '/etc/kubernetes/manifests' else {'staticPodPath': kube_manifest_dir},
       node_kubelet_config, recursive=true) }}
# The kubelet reads one directory of drop-ins, so the role uses the host's own if there is one.
_node_kubelet_config_dir: >-
  {{ _node_other_flags | regex_findall('--config-dir[= ](/[\w./-]+)') | last | default(kube_config_dir ~ '/kubelet.conf.d') }}
_node_kubelet_arguments: >-
  {{ ['--config-dir=' ~ _node_kubelet_config_dir]
     + ([] if kube_config_dir == '/etc/kubernetes'
        else ['--kubeconfig=' ~ _node_kubeconfig, '--bootstrap-kubeconfig=' ~ kube_config_dir ~ '/bootstrap-kubelet.conf'])
     + kubelet_options + kubelet_additional_options }}
_node_arguments_variable: >-
  {{ 'KUBELET_KUBEADM_ARGS' if _node_unit.stdout | default('') is search('[$]KUBELET_KUBEADM_ARGS')
     and _node_unit.stdout is not search('[$]KUBELET_EXTRA_ARGS') else 'KUBELET_EXTRA_ARGS' }}

# The files that a service reads only as it starts, and their templates.
_node_proxy_file: "{{ kube_config_dir }}/node.env"
_node_containerd_files: >-
  {{ {_node_containerd_config: 'containerd.toml.j2', '/etc/systemd/system/containerd.service.d/20-node.conf': 'containerd-unit.conf.j2'}
     if _node_manages_containerd else {} }}
_node_service_files: >-
  {{ {_node_proxy_file: 'node.env.j2', '/etc/systemd/system/' ~ _node_service ~ '.service.d/20-node.conf': 'kubelet-unit.conf.j2'}
     | combine(_node_containerd_files, {} if _node_is_openshift else {
         _node_kubelet_config_dir ~ '/50-node.conf': 'kubelet-config.yml.j2', kube_config_dir ~ '/kubelet-arguments.sh': 'kubelet-arguments.sh.j2'}) }}
_node_old_service_files: >-
  {{ dict(_node_service_read.results | selectattr('content', 'defined') | map(attribute='item')
          | zip(_node_service_read.results | selectattr('content', 'defined') | map(attribute='content') | map('b64decode'))) }}
_node_stale_services: >-
  {{ (['containerd'] if _node_manages_containerd and _node_stale_files | intersect(_node_containerd_files | list + [_node_proxy_file]) else [])
     + ([_node_service] if _node_stale_files else []) }}
_node_kubectl: [kubectl, "--kubeconfig={{ _node_kubeconfig }}", --request-timeout=10s, --cache-dir=/run/kubelet-node/cache]
