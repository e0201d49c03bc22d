argument_specs:
  main: &specification
    short_description: Ship the logs of every node to Elasticsearch
    options:
      fluentd_state: { type: str, choices: [present, absent], description: Whether Fluentd is in the cluster. }
      kubeconfig_path: { type: path, description: The kubeconfig of an administrator. }
      cluster_logging: { type: bool, description: Whether the role does anything. }
      kube_node_name: { type: str, description: The host's name in the cluster if it is not its own. }
      kube_config_dir: { type: path, description: The parent of the next two. }
      kube_manifest_dir: { type: path, description: The directory from which an old static pod is removed. }
      kube_addons_dir: { type: path, description: The directory from which an old add-on manifest is removed. }
      dns_domain: { type: str, description: The cluster's DNS domain. }
      fluentd_namespace: { type: str, description: The namespace. It is created and labelled privileged. }
      fluentd_image: { type: str, description: A build of fluentd-kubernetes-daemonset. }
      fluentd_image_pull_policy: { type: str, choices: [Always, IfNotPresent, Never], description: When to pull it. }
      fluentd_log_format: { type: str, choices: [cri, json], description: Docker writes json. Other runtimes write cri. }
      fluentd_elasticsearch_host: { type: str, description: Where the logs go. }
      fluentd_elasticsearch_port: { type: int, description: Its port. }
      fluentd_elasticsearch_scheme: { type: str, choices: [http, https], description: Its scheme. }
      fluentd_env: { type: dict, description: Further environment variables. }
      fluentd_env_secret: { type: str, description: A Secret whose keys become environment variables. }
      fluentd_tolerations: { type: list, elements: dict, description: The taints that the pods tolerate. }
      fluentd_resources: { type: dict, description: Requests and limits. }
      fluentd_wait_ready: { type: bool, description: Whether to wait until the pods are ready as well as created. }
      fluentd_wait_timeout: { type: int, description: How many seconds to wait. }
  check: *specification
