# meta/argument_specs.yml describes each variable. One that is missing here has a default that depends on the host.

kube_version: ""
kube_node_rpms: [kubelet, kubeadm, kubectl, conntrack-tools]
kube_node_debs: [kubelet, kubeadm, kubectl, conntrack]
kube_package_mirror: ""
kube_apt_repository: ""
kube_rpm_repository: ""
kube_package_key_url: ""
kube_package_key_fingerprint: DE15B14486CD377B9E876E1A234654DA9A296436
kube_package_gpgcheck: true
node_package_manager: ""
http_proxy: ""
https_proxy: ""
no_proxy: ""

node_kernel_modules: [overlay, br_netfilter]
node_sysctls:
  net.bridge.bridge-nf-call-iptables: 1
  net.bridge.bridge-nf-call-ip6tables: 1
  net.ipv4.ip_forward: 1

node_containerd_packages: [containerd]
node_containerd_options: {}
node_registry_mirrors: {}
kube_image_repository: registry.k8s.io
kube_pause_image: "{{ kube_image_repository }}/pause:3.10.1"

cluster_name: cluster.local
dns_domain: "{{ cluster_name }}"
node_cluster_dns: ""
kube_service_subnet: ""
kube_node_name: ""
kube_config_dir: /etc/kubernetes
kube_manifest_dir: "{{ kube_config_dir }}/manifests"
kubelet_options: []
kubelet_additional_options: []
node_kubelet_config: {}
services_enabled: true
node_restart_timeout: 180

node_dns_upstreams: []
node_dns_probe_name: ""
openshift_dns_ip: ""
openshift_node_dnsmasq_except_interfaces: [lo]
openshift_node_dnsmasq_additional_config_file: ""
openshift_node_dnsmasq_install_network_manager_hook: true
openshift_node_dnsmasq_disable_network_manager_dns: false

openshift_deployment_type: ""
openshift_service_type: "{{ 'atomic-openshift' if openshift_deployment_type == 'openshift-enterprise' else 'origin' }}"
openshift_release: ""
openshift_pkg_version: "{{ '-' ~ openshift_release | string | regex_replace('^v', '') ~ '*' if openshift_release else '' }}"
openshift_node_use_openshift_sdn: true
