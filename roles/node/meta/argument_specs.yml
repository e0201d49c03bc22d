argument_specs:
  main:
    short_description: Prepare a Kubernetes node
    description: Installs the packages, and sets up the kernel, containerd, the kubelet and, if asked, a DNS cache.
    options:
      kube_version:
        type: str
        description: The release of kubelet, kubeadm and kubectl. The default is the node's own, or else the cluster's, or else 1.34.3.
      kube_node_rpms:
        type: list
        elements: str
        description: Packages for dnf and yum.
      kube_node_debs:
        type: list
        elements: str
        description: Packages for apt.
      kube_package_mirror:
        type: str
        description: A server with the layout of https://pkgs.k8s.io, to use in its place.
      kube_apt_repository:
        type: str
        description: The URL of a flat apt repository, for a mirror with another layout.
      kube_rpm_repository:
        type: str
        description: The same for dnf and yum.
      kube_package_key_url:
        type: str
        description: The repository's signing key, in ASCII armour. The default is the one in the repository.
      kube_package_key_fingerprint:
        type: str
        description: The fingerprint that this key must have. The default is that of the Kubernetes project's key.
      kube_package_gpgcheck:
        type: bool
        description: If false, the repository is trusted without a signature.
      node_package_manager:
        type: str
        description: apt, dnf, dnf5 or yum. The default is the host's own.
      http_proxy:
        type: str
        description: Proxy for the package manager, containerd and the kubelet.
      https_proxy:
        type: str
        description: The same, for HTTPS.
      no_proxy:
        type: str
        description: Hosts that are reached without the proxy, with commas between them.
      disable_swap:
        type: bool
        description: Turn swap off, now and after a reboot. If false, the kubelet is told to accept swap. The default is true, unless the node already accepts it.
      node_kernel_modules:
        type: list
        elements: str
        description: Modules to load, now and at boot.
      node_sysctls:
        type: dict
        description: Kernel settings to apply, now and at boot.
      node_containerd_enabled:
        type: bool
        description: Install and configure containerd. The default is true, unless the host has a container runtime of its own.
      node_containerd_packages:
        type: list
        elements: str
        description: The packages that bring containerd and runc.
      node_containerd_options:
        type: dict
        description: Settings of containerd's CRI plugin, with dotted keys.
      node_registry_mirrors:
        type: dict
        description: The URL of a mirror for each registry's name.
      kube_image_repository:
        type: str
        description: The registry, and any path in it, that has the images of Kubernetes.
      kube_pause_image:
        type: str
        description: The image of a pod's sandbox.
      cluster_name:
        type: str
        description: The default of dns_domain.
      dns_domain:
        type: str
        description: The cluster's DNS domain.
      node_cluster_dns:
        type: str
        description: The address of the cluster's DNS service. The default is the one that kubeadm chooses.
      kube_service_subnet:
        type: str
        description: The subnet of Services, from which that default comes before there is a cluster.
      kube_node_name:
        type: str
        description: The node's name. The default is the host's.
      kube_config_dir:
        type: path
        description: The directory of the kubelet's configuration and credentials.
      kube_manifest_dir:
        type: path
        description: The directory of static pods.
      kubelet_options:
        type: list
        elements: str
        description: Arguments for the kubelet, after kubeadm's, one for each item.
      kubelet_additional_options:
        type: list
        elements: str
        description: More arguments, after those.
      node_kubelet_config:
        type: dict
        description: Fields of KubeletConfiguration, merged over kubeadm's.
      services_enabled:
        type: bool
        description: Enable, start and restart containerd and the kubelet. If false, they are only configured.
      node_restart_timeout:
        type: int
        description: The seconds within which a node must be Ready again after a restart.
      node_dnsmasq_enabled:
        type: bool
        description: Run dnsmasq on the node, and resolve through it. If false, DNS is left as it is. The default is true only if you set one of its variables.
      node_dns_upstreams:
        type: list
        elements: str
        description: Addresses of the servers that dnsmasq asks. The default is the host's own.
      node_dns_probe_name:
        type: str
        description: A name that the upstream servers resolve, such as that of your package mirror. The default is kubernetes.io.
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
