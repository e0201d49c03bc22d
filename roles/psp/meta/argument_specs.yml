argument_specs:
  main: &specification
    short_description: Limit what the pods of each namespace may do
    options:
      psp_state: { type: str, choices: [present, absent], description: Whether the role's labels and policies are in the cluster. }
      kubeconfig_path:
        type: path
        description: The kubeconfig of an administrator.
      psp_namespaces:
        type: dict
        description: The level of each namespace, which is privileged, baseline or restricted. Without it the role sets two levels, and lowers none.
  check: *specification
