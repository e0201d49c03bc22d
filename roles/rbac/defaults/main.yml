rbac_roles: []
rbac_bindings: []
rbac_cluster_info: true
rbac_cluster_info_name: ibmcloud-cluster-info
