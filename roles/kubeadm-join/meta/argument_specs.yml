argument_specs:
  main: &specification
    short_description: Join a worker to the cluster with kubeadm join
    options:
      kubeadm_join_state: { type: str, choices: [present, absent], description: Whether the host is a node of the cluster. }
      kubeadm_join_config: { type: dict, description: Fields of JoinConfiguration to merge over the role's. }
      kubeadm_join_token_ttl: { type: str, description: How long the token lives if the run is cut off before it deletes it. }
      kubeadm_ignore_preflight_errors: { type: list, elements: str, description: Checks of kubeadm that may fail. }
      kubeadm_drain_options: { type: dict, description: The delete_options of k8s_drain for a node that is removed. }
      kube_node_ip: { type: str, description: The node's address. }
  check: *specification
