_kubeadm_config_file: /etc/kubernetes/kubeadm-init.yaml
# It exists while kubeadm runs, and stays if kubeadm fails.
_kubeadm_unfinished_file: /etc/kubernetes/kubeadm-init.unfinished

_kubeadm_pod_subnet: "{{ kube_pod_subnet or '10.244.0.0/16' }}"
_kubeadm_service_subnet: "{{ kube_service_subnet or '10.96.0.0/12' }}"
_kubeadm_subnet_pattern: '((25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(25[0-5]|2[0-4]\d|1?\d?\d)/([12]?\d|3[0-2])$'

# The first and last address of each subnet, and of the node, as numbers.
_kubeadm_ranges: >-
  {%- set ranges = [] -%}
  {%- for subnet in [_kubeadm_pod_subnet, _kubeadm_service_subnet, kubeadm_node.address ~ '/32'] -%}
    {%- set parts = subnet | regex_findall('\d+') | map('int') | list -%}
    {%- set address = ((parts[0] * 256 + parts[1]) * 256 + parts[2]) * 256 + parts[3] -%}
    {%- set size = 2 ** (32 - parts[4]) -%}
    {%- set _ = ranges.append([address // size * size, address // size * size + size - 1]) -%}
  {%- endfor -%}
  {{ ranges | sort }}

_kubeadm_init_config:
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: InitConfiguration
  # kubeadm always makes a token. This one is never used.
  bootstrapTokens: [{ ttl: 1m }]
  localAPIEndpoint: { advertiseAddress: "{{ kubeadm_node.address }}" }
  nodeRegistration: >-
    {{ {'name': kubeadm_node.name, 'ignorePreflightErrors': kubeadm_ignore_preflight_errors} | combine(
         {'kubeletExtraArgs': [{'name': 'node-ip', 'value': kube_node_ip}]} if kube_node_ip else {},
         {'taints': []} if inventory_hostname in groups['kube_node'] | default([]) else {}) }}

_kubeadm_cluster_config:
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: ClusterConfiguration
  # Without a version, kubeadm would ask the internet for the latest.
  kubernetesVersion: "{{ _kubeadm_version.stdout }}"
  imageRepository: "{{ kube_image_repository }}"
  networking:
    podSubnet: "{{ _kubeadm_pod_subnet }}"
    serviceSubnet: "{{ _kubeadm_service_subnet }}"
    dnsDomain: "{{ dns_domain }}"
