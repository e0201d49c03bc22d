kube_pod_subnet: ""
kube_service_subnet: ""
kube_image_repository: registry.k8s.io
cluster_name: cluster.local
dns_domain: "{{ cluster_name }}"
kube_node_ip: ""
kubeadm_init_config: {}
kubeadm_cluster_config: {}
kubeadm_extra_documents: []
kubeadm_ignore_preflight_errors: []
