# An example cluster. Copy this directory, and put in your own addresses. hosts.ini says the same in INI: keep one of the two.
k8s_cluster:
  children:
    # The roles create a control plane of one host. List it under kube_node too if it should run ordinary pods.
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

  # Each role's README lists its variables.
  vars:
    # This account needs sudo.
    ansible_user: deploy

    # Without the internet, name your mirrors of packages and images.
    #kube_package_mirror: https://mirror.example.com/kubernetes
    #node_registry_mirrors: { registry.k8s.io: "https://mirror.example.com", docker.io: "https://mirror.example.com" }

    # For a DNS cache on each node, give a name that must resolve before and after the switch.
    #node_dns_probe_name: mirror.example.com

    # Fluentd runs on every node, and sends logs to an Elasticsearch of yours. Name that, or leave Fluentd out.
    #fluentd_elasticsearch_host: elasticsearch.example.com
    #cluster_logging: false

    # For Argo CD. Keep argocd_admin_password in a vault, not here.
    #argocd_enabled: true
