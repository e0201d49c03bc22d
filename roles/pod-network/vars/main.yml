_pod_network_kubeconfig: /etc/kubernetes/admin.conf
_pod_network_cni_file: /etc/cni/net.d/10-pod-network.conflist
_pod_network_script: "{{ lookup('ansible.builtin.file', 'pod-network.sh', rstrip=false) }}"
_pod_network_objects: >-
  {{ manifest_objects if pod_network_manifest else lookup('ansible.builtin.template', 'pod-network.yml.j2') | from_yaml_all | list }}

_pod_network_cni_files: "{{ _pod_network_found.stdout_lines | select('search', '[.](conf|conflist|json)$') | list }}"
# Container engines bring files for their own bridges, which are no pod network.
_pod_network_other_files: >-
  {{ _pod_network_cni_files | reject('eq', _pod_network_cni_file | basename) | reject('search', 'podman|nerdctl|crio|loopback') | list }}
