argument_specs:
  main: &specification
    short_description: Create the control plane with kubeadm init
    options:
      kube_pod_subnet: { type: str, description: The addresses of pods. The default is 10.244.0.0/16. }
      kube_service_subnet: { type: str, description: The addresses of Services. The default is 10.96.0.0/12. }
      kube_image_repository: { type: str, description: Where the images of Kubernetes are. }
      cluster_name: { type: str, description: The default of dns_domain. }
      dns_domain: { type: str, description: The cluster's DNS domain. }
      kube_node_ip: { type: str, description: The address of the API server and its node. }
      kubeadm_init_config: { type: dict, description: Fields of InitConfiguration to merge over the role's. }
      kubeadm_cluster_config: { type: dict, description: Fields of ClusterConfiguration to merge over the role's. }
      kubeadm_extra_documents: { type: list, elements: dict, description: Further documents such as a KubeProxyConfiguration. }
      kubeadm_ignore_preflight_errors: { type: list, elements: str, description: Checks of kubeadm that may fail. }
  check: *specification
