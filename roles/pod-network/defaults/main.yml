pod_network_state: "{{ state if state is defined and 'state' not in hostvars[inventory_hostname] else 'present' }}"
pod_network_manifest: ""
pod_network_checksum: ""
pod_network_port: 8472
kube_image_repository: registry.k8s.io
kube_pause_image: "{{ kube_image_repository }}/pause:3.10.1"
