argument_specs:
  main:
    short_description: Check that each host is new or belongs to this cluster
    options:
      kube_node_name: { type: str, description: The node's name. The default is the host's. }
      kube_node_ip: { type: str, description: The node's address. The default is that of its default route. }
