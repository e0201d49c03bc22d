_kubeadm_paths:
  authority: /etc/kubernetes/pki/ca.crt
  kubeconfig: /etc/kubernetes/kubelet.conf
  api_server: /etc/kubernetes/manifests/kube-apiserver.yaml
  controller_manager: /etc/kubernetes/manifests/kube-controller-manager.yaml
  kubelet_config: /var/lib/kubelet/config.yaml
  kubelet_flags: /var/lib/kubelet/kubeadm-flags.env

# The text of each of those files, on this host and on the control plane. A missing file is empty.
_kubeadm_own: "{{ dict(_kubeadm_paths | zip(_kubeadm_own_read.results | map(attribute='content', default='') | map('b64decode'))) }}"
_kubeadm_control: "{{ dict(_kubeadm_paths | zip(_kubeadm_control_read.results | map(attribute='content', default='') | map('b64decode'))) }}"

_kubeadm_certificate_pattern: '-----BEGINCERTIFICATE-----([^-]+)'
_kubeadm_own_authorities: >-
  {{ (_kubeadm_own.kubeconfig | regex_findall('certificate-authority-data"?: *"?([\w+/=]+)') | map('b64decode') | join ~ _kubeadm_own.authority)
     .split() | join | regex_findall(_kubeadm_certificate_pattern) }}
_kubeadm_cluster_authorities: "{{ _kubeadm_control.authority.split() | join | regex_findall(_kubeadm_certificate_pattern) }}"
