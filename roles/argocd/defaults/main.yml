kubeconfig_path: /etc/kubernetes/admin.conf
argocd_state: "{{ state if state is defined and 'state' not in hostvars[inventory_hostname] else 'present' }}"
argocd_enabled: true
argocd_version: 3.5.1
argocd_namespace: argocd
argocd_install_url: https://raw.githubusercontent.com/argoproj/argo-cd/v{{ argocd_version | regex_replace('^v', '') }}/manifests/install.yaml
argocd_install_checksum: ""
argocd_admin_password: ""
