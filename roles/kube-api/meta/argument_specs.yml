argument_specs:
  main: &specification
    short_description: Find the cluster
    options:
      kubeconfig_path: { type: path, description: The kubeconfig of an administrator on kubeconfig_host. }
      kubeconfig_host: { type: str, description: The host that talks to the cluster. }
  check: *specification
