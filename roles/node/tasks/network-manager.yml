- name: Ask whether NetworkManager runs
  ansible.builtin.systemd_service:
    name: NetworkManager
  register: _node_network_manager_unit

- name: Have NetworkManager read its settings
  ansible.builtin.systemd_service:
    name: NetworkManager
    state: reloaded
  when: _node_network_manager_unit.status.ActiveState | default('') == 'active'
