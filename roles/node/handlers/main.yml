- name: Restart the node's service
  ansible.builtin.systemd_service:
    name: "{{ _node_service }}"
    state: restarted
    daemon_reload: true
  when: services_enabled | bool and not ansible_check_mode
