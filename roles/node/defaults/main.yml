# meta/argument_specs.yml describes each variable.

kube_node_rpms: [kubelet, conntrack-tools]
kube_node_debs: [kubelet, conntrack]
node_package_manager: "{{ ansible_facts.pkg_mgr }}"
http_proxy: ""
https_proxy: ""
no_proxy: ""

disable_swap: true
node_kernel_modules: [overlay, br_netfilter]
node_sysctls:
  net.bridge.bridge-nf-call-iptables: 1
  net.bridge.bridge-nf-call-ip6tables: 1
  net.ipv4.ip_forward: 1

cluster_name: cluster.local
dns_domain: "{{ cluster_name }}"
node_cluster_dns: 10.96.0.10
kube_config_dir: /etc/kubernetes
kube_manifest_dir: "{{ kube_config_dir }}/manifests"
kubelet_options:
  - --config={{ kube_config_dir }}/kubelet-config.yaml
  - --kubeconfig={{ kube_config_dir }}/kubelet.conf
  - --bootstrap-kubeconfig={{ kube_config_dir }}/bootstrap-kubelet.conf
kubelet_additional_options: []
node_kubelet_config: {}
services_enabled: true

node_dnsmasq_enabled: true
node_dns_upstreams: []
node_dns_probe_name: kubernetes.io
openshift_dns_ip: "{{ ansible_facts.default_ipv4.address | default('') }}"
openshift_node_dnsmasq_except_interfaces: [lo]
openshift_node_dnsmasq_additional_config_file: ""
openshift_node_dnsmasq_install_network_manager_hook: true
openshift_node_dnsmasq_disable_network_manager_dns: false

openshift_deployment_type: ""
openshift_service_type: "{{ 'atomic-openshift' if openshift_deployment_type == 'openshift-enterprise' else 'origin' }}"
openshift_release: ""
openshift_pkg_version: "{{ '-' ~ openshift_release | string | regex_replace('^v', '') ~ '*' if openshift_release else '' }}"
openshift_node_use_openshift_sdn: true
