- name: Create the kubelet's folders
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
  loop:
    - "{{ kube_config_dir }}"
    - "{{ kube_manifest_dir }}"
    - /etc/systemd/system/{{ _node_service }}.service.d

- name: Configure the kubelet
  ansible.builtin.copy:
    content: "{{ _node_kubelet_config | combine(node_kubelet_config, recursive=true) | to_nice_yaml(indent=2) }}"
    dest: "{{ kube_config_dir }}/kubelet-config.yaml"
    mode: "0644"
  notify: Restart the node's service
  when: not _node_is_openshift

# A proxy's URL may hold a password, and any user can read a unit's own Environment.
- name: Write the service's proxy settings
  ansible.builtin.template:
    src: node.env.j2
    dest: "{{ kube_config_dir }}/node.env"
    mode: "0600"
  diff: false
  notify: Restart the node's service

- name: Configure the service
  ansible.builtin.template:
    src: 20-node.conf.j2
    dest: /etc/systemd/system/{{ _node_service }}.service.d/20-node.conf
    mode: "0644"
  register: _node_drop_in
  notify: Restart the node's service

- name: Enable and start the service
  ansible.builtin.systemd_service:
    name: "{{ _node_service }}"
    enabled: true
    state: started
    daemon_reload: "{{ _node_drop_in is changed }}"
  when:
    - services_enabled | bool
    # In check mode, the package that brings the unit may not be there.
    - not (ansible_check_mode and _node_drop_in is changed)
