argument_specs:
  main:
    short_description: Limit what the pods of each namespace may do
    options:
      kubeconfig_path:
        type: path
        required: true
        description: The kubeconfig of an administrator.
      psp_namespaces:
        type: dict
        description: The level of each namespace, which is privileged, baseline or restricted.
