# Afresh, since an earlier play may have created the control plane.
- name: Read the cluster
  ansible.builtin.import_role:
    name: kubeadm-check

- name: Check the variables
  ansible.builtin.import_tasks: check.yml

- name: Report that the host would join
  ansible.builtin.debug:
    msg: kubeadm join would add this host to the cluster, as {{ kubeadm_node.name }}.
  changed_when: true
  when: _kubeadm_must_join and ansible_check_mode

- name: Join the cluster
  ansible.builtin.include_tasks: join.yml
  when: _kubeadm_must_join and not ansible_check_mode

- name: Leave the cluster
  ansible.builtin.include_tasks: remove.yml
  when: kubeadm_join_state == 'absent' and kubeadm_node.has_joined
