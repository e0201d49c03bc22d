_kubeadm_admin_conf: /etc/kubernetes/admin.conf
_kubeadm_is_worker: "{{ inventory_hostname not in groups['kube_control_plane'] }}"
_kubeadm_must_join: "{{ _kubeadm_is_worker and not kubeadm_node.has_joined and kubeadm_join_state == 'present' }}"

# The words of `kubeadm join ENDPOINT --token TOKEN --discovery-token-ca-cert-hash HASH...`.
_kubeadm_join_words: "{{ _kubeadm_invitation.stdout.split() }}"
_kubeadm_token: "{{ _kubeadm_join_words[_kubeadm_join_words.index('--token') + 1] }}"

_kubeadm_join_config:
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: JoinConfiguration
  discovery:
    bootstrapToken:
      apiServerEndpoint: "{{ _kubeadm_join_words[2] }}"
      token: "{{ _kubeadm_token }}"
      caCertHashes: "{{ _kubeadm_join_words | select('match', 'sha256:') | list }}"
  # A join that failed leaves the certificate, which kubeadm-check has found to be this cluster's.
  nodeRegistration: >-
    {{ {'name': kubeadm_node.name, 'ignorePreflightErrors': kubeadm_ignore_preflight_errors + ['FileAvailable--etc-kubernetes-pki-ca.crt']}
       | combine({'kubeletExtraArgs': [{'name': 'node-ip', 'value': kube_node_ip}]} if kube_node_ip else {}) }}
