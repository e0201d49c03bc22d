argument_specs:
  main: &specification
    short_description: Install Argo CD
    options:
      argocd_state: { type: str, choices: [present, absent], description: Whether Argo CD is in the cluster. }
      kubeconfig_path: { type: path, description: The kubeconfig of an administrator. }
      argocd_enabled: { type: bool, description: Whether the role does anything. }
      argocd_version: { type: str, description: The release that the default URL names. A leading v is allowed. }
      argocd_namespace: { type: str, description: The namespace to install into. }
      argocd_install_url: { type: str, description: The URL or path of the manifest. }
      argocd_install_checksum: { type: str, description: Its SHA-256 or else ALGORITHM:VALUE. }
      argocd_admin_password: { type: str, no_log: true, description: The password of admin. If empty it is left alone. }
  check: *specification
