kubeconfig_path: /etc/kubernetes/admin.conf
kubectl_config_state: "{{ state if state is defined and 'state' not in hostvars[inventory_hostname] else 'present' }}"
kubectl_config_dest: ~/.kube/config
kubectl_config_context: "{{ cluster_name | default('') }}"
kubectl_config_namespace: ""
kubectl_config_token: ""
kubectl_config_use_context: true
