kubeconfig_path: /etc/kubernetes/admin.conf
psp_state: "{{ state if state is defined and 'state' not in hostvars[inventory_hostname] else 'present' }}"
