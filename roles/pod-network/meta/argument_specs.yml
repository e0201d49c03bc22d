argument_specs:
  main: &specification
    short_description: Give the cluster a pod network
    options:
      pod_network_state: { type: str, choices: [present, absent], description: Whether the network is in the cluster. }
      pod_network_manifest: { type: str, description: The URL or path of a manifest to use in place of the role's own. }
      pod_network_checksum: { type: str, description: Its SHA-256 or else ALGORITHM:VALUE. A URL needs one. }
      pod_network_port: { type: int, description: The UDP port of the role's own network. }
      kube_image_repository: { type: str, description: Where the images of Kubernetes are. }
      kube_pause_image: { type: str, description: The image of the role's own pods. }
  check: *specification
