kubeadm_join_state: "{{ state if state is defined and 'state' not in hostvars[inventory_hostname] else 'present' }}"
kubeadm_join_config: {}
kubeadm_join_token_ttl: 10m
kubeadm_ignore_preflight_errors: []
kubeadm_drain_options: { ignore_daemonsets: true, wait_timeout: 300 }
kube_node_ip: ""
