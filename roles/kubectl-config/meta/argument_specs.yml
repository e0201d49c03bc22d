argument_specs:
  main: &specification
    short_description: Add the cluster to a user's kubeconfig
    options:
      kubectl_config_state: { type: str, choices: [present, absent], description: Whether the context is in the kubeconfig. }
      kubeconfig_path: { type: path, description: The kubeconfig whose current context is copied. }
      kubectl_config_dest: { type: path, description: The kubeconfig to write. }
      kubectl_config_context: { type: str, description: The name of the new context and of its cluster and user. }
      kubectl_config_namespace: { type: str, description: The default namespace of the context. }
      kubectl_config_token: { type: str, no_log: true, description: A token to use in place of the copied credentials. }
      kubectl_config_use_context: { type: bool, description: Whether it becomes the current context. }
      kubectl_config_owner: { type: str, description: The owner of the file. }
      cluster_name: { type: str, description: The default name of the context. }
      cluster_lb_address: { type: str, description: The address of a load balancer to connect to. }
      cluster_vip: { type: str, description: The address to connect to if there is no load balancer. }
      kube_apiserver_secure_port: { type: int, description: The port to connect to. }
      cluster_CA_domain: { type: str, description: The name in the API server's certificate. }
  check: *specification
