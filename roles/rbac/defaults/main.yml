kubeconfig_path: /etc/kubernetes/admin.conf
rbac_state: "{{ state if state is defined and 'state' not in hostvars[inventory_hostname] else 'present' }}"
rbac_roles: []
rbac_bindings: []
rbac_cluster_info: false
rbac_cluster_info_name: ibmcloud-cluster-info
