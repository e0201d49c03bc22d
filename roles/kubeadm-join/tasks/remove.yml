- name: Look for the node
  kubernetes.core.k8s_info:
    kubeconfig: "{{ _kubeadm_admin_conf }}"
    kind: Node
    name: "{{ kubeadm_node.name }}"
  delegate_to: "{{ kubeadm_cluster.host }}"
  register: _kubeadm_registered

- name: Drain the node
  kubernetes.core.k8s_drain:
    kubeconfig: "{{ _kubeadm_admin_conf }}"
    name: "{{ kubeadm_node.name }}"
    delete_options: "{{ kubeadm_drain_options }}"
  delegate_to: "{{ kubeadm_cluster.host }}"
  throttle: 1
  register: _kubeadm_drain
  # The module only warns if pods are left at its timeout.
  failed_when: _kubeadm_drain is failed or _kubeadm_drain.warnings | default([]) | select('search', 'timeout reached') | list | length > 0
  when: _kubeadm_registered.resources | length > 0

- name: Stop the kubelet, which would register the node again
  ansible.builtin.systemd_service:
    name: kubelet
    state: stopped
    enabled: false

- name: Delete the node
  kubernetes.core.k8s:
    kubeconfig: "{{ _kubeadm_admin_conf }}"
    kind: Node
    name: "{{ kubeadm_node.name }}"
    state: absent
  delegate_to: "{{ kubeadm_cluster.host }}"
