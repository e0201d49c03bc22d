_pod_network_kubeconfig: /etc/kubernetes/admin.conf
_pod_network_cni_file: /etc/cni/net.d/10-pod-network.conflist
_pod_network_script: "{{ lookup('ansible.builtin.file', 'pod-network.sh', rstrip=false) }}"
_pod_network_objects: >-
  {{ manifest_objects if pod_network_manifest else lookup('ansible.builtin.template', 'pod-network.yml.j2') | from_yaml_all | list }}

_pod_network_list_files: if [ -d /etc/cni/net.d ]; then ls /etc/cni/net.d; fi
# The files of other networks. Container engines bring files for their own bridges, which are no pod network.
_pod_network_other_pattern: '^(?!10-pod-network[.]conflist$|.*(podman|nerdctl|crio|loopback)).*[.](conf|conflist|json)$'
_pod_network_other_files: "{{ _pod_network_found.stdout_lines | select('search', _pod_network_other_pattern) | list }}"
