# An example cluster. Copy this folder, and put in your own addresses. hosts.ini says the same in INI: keep one of the two.
k8s_cluster:
  children:
    # The first of these hosts talks to the API server for the cluster roles.
    kube_control_plane:
      hosts:
        control1:
          ansible_host: 192.0.2.10
    kube_node:
      hosts:
        worker1:
          ansible_host: 192.0.2.21
        worker2:
          ansible_host: 192.0.2.22
          # A host's own variable wins over its groups'. This one's DNS cache listens on a second address.
          openshift_dns_ip: 198.51.100.22

  vars:
    # This account needs sudo.
    ansible_user: deploy
    cluster_name: cluster.local

    # node: a name that must resolve before and after the switch to dnsmasq, such as your package mirror's.
    node_dns_probe_name: mirror.example.com
    # node: leave this out to keep the servers that each host uses now.
    node_dns_upstreams: [192.0.2.53]

    # The cluster roles: an administrator's kubeconfig on the control plane.
    kubeconfig_path: /etc/kubernetes/admin.conf
    psp_namespaces:
      kube-system: privileged
      default: baseline
    cluster_logging: true
    # argocd: keep argocd_admin_password in a vault, not here.
    argocd_namespace: argocd
