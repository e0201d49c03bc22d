kubeconfig_path: /etc/kubernetes/admin.conf
kubeconfig_host: "{{ (_kube_api_control_hosts + ansible_play_hosts_all) | first }}"
