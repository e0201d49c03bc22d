argument_specs:
  main:
    short_description: Find the cluster
    options:
      kubeconfig_path:
        type: path
        required: true
        description: The kubeconfig of an administrator, on kubeconfig_host.
      kubeconfig_host:
        type: str
        description: The host that talks to the cluster. It must be in the play.
