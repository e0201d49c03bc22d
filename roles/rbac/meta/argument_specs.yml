argument_specs:
  main: &specification
    short_description: Apply roles and bindings
    options:
      rbac_state: { type: str, choices: [present, absent], description: Whether the roles and bindings are in the cluster. }
      kubeconfig_path:
        type: path
        description: The kubeconfig of an administrator.
      rbac_roles:
        type: list
        elements: dict
        description: Roles. One without a namespace is a ClusterRole.
        options:
          name: { type: str, required: true }
          namespace: { type: str }
          state: { type: str, choices: [present, absent] }
          rules:
            type: list
            elements: dict
            options:
              verbs: { type: list, elements: str, required: true }
              apiGroups: { type: list, elements: str }
              resources: { type: list, elements: str }
              resourceNames: { type: list, elements: str }
              nonResourceURLs: { type: list, elements: str }
      rbac_bindings:
        type: list
        elements: dict
        description: Bindings, each to a role or a cluster_role. One without a namespace is a ClusterRoleBinding.
        options:
          name: { type: str, required: true }
          namespace: { type: str }
          state: { type: str, choices: [present, absent] }
          role: { type: str }
          cluster_role: { type: str }
          subjects:
            type: list
            elements: dict
            options:
              kind: { type: str, required: true, choices: [User, Group, ServiceAccount] }
              name: { type: str, required: true }
              namespace: { type: str }
              apiGroup: { type: str }
      rbac_cluster_info:
        type: bool
        description: Whether anyone may read the cluster-info ConfigMaps of kube-public.
      rbac_cluster_info_name:
        type: str
        description: The name of that Role, of its binding, and of the ConfigMap that is readable beside cluster-info.
  check: *specification
