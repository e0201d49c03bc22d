argument_specs:
  main:
    short_description: Prepare a Kubernetes node
    description: Installs the packages, sets up the kernel and the kubelet, and gives the node a DNS cache of its own.
    options:
      kube_node_rpms:
        type: list
        elements: str
        description: Packages for dnf and yum. Their repository must be set up already.
      kube_node_debs:
        type: list
        elements: str
        description: Packages for apt. Their repository must be set up already.
      node_package_manager:
        type: str
        description: apt, dnf, dnf5 or yum. The default is the host's own.
      http_proxy:
        type: str
        description: Proxy for the package manager and the kubelet.
      https_proxy:
        type: str
        description: The same, for HTTPS.
      no_proxy:
        type: str
        description: Hosts that are reached without the proxy, with commas between them.
      disable_swap:
        type: bool
        description: Turn swap off, now and after a reboot. If false, the kubelet is told to accept swap.
      node_kernel_modules:
        type: list
        elements: str
        description: Modules to load, now and at boot.
      node_sysctls:
        type: dict
        description: Kernel settings to apply, now and at boot.
      cluster_name:
        type: str
        description: The default of dns_domain.
      dns_domain:
        type: str
        description: The cluster's DNS domain.
      node_cluster_dns:
        type: str
        description: The address of the cluster's DNS service.
      kube_config_dir:
        type: path
        description: The folder of the kubelet's configuration and credentials.
      kube_manifest_dir:
        type: path
        description: The folder of static pods.
      kubelet_options:
        type: list
        elements: str
        description: The kubelet's arguments, one for each item.
      kubelet_additional_options:
        type: list
        elements: str
        description: More arguments, after those.
      node_kubelet_config:
        type: dict
        description: Fields of KubeletConfiguration, merged over the role's own.
      services_enabled:
        type: bool
        description: Enable, start and restart the kubelet. If false, it is only configured.
      node_dnsmasq_enabled:
        type: bool
        description: Run dnsmasq on the node, and resolve through it. If false, DNS is left as it is.
      node_dns_upstreams:
        type: list
        elements: str
        description: Addresses of the servers that dnsmasq asks. The default is those that the host used before.
      node_dns_probe_name:
        type: str
        description: A name that the upstream servers resolve, such as that of your package mirror.
      openshift_dns_ip:
        type: str
        description: The node's address that dnsmasq listens on. The default is that of its default route.
      openshift_node_dnsmasq_except_interfaces:
        type: list
        elements: str
        description: Interfaces that dnsmasq never listens on.
      openshift_node_dnsmasq_additional_config_file:
        type: str
        description: A file on the controller with more settings for dnsmasq.
      openshift_node_dnsmasq_install_network_manager_hook:
        type: bool
        description: Keep NetworkManager from rewriting resolv.conf. That is done with dns=none, and needs no hook.
      openshift_node_dnsmasq_disable_network_manager_dns:
        type: bool
        description: The same. NetworkManager is left alone only if both are false.
      openshift_deployment_type:
        type: str
        choices: ["", origin, openshift-enterprise]
        description: If set, OpenShift's node packages and service take the place of the kubelet's.
      openshift_service_type:
        type: str
        description: The prefix of OpenShift's package and service names.
      openshift_release:
        type: str
        description: A release such as v3.9, which gives the default of openshift_pkg_version.
      openshift_pkg_version:
        type: str
        description: The suffix of OpenShift's package names, such as -3.9.0.
      openshift_node_use_openshift_sdn:
        type: bool
        description: Install OpenShift's SDN package too.
      openshift_disable_check:
        type: raw
        description: Has no effect. The role has none of OpenShift's health checks, and its DNS checks cannot be turned off.
