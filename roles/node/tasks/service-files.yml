# A proxy's URL may hold a password, and any user can read a unit's own Environment.
- name: Write the proxy settings
  ansible.builtin.template:
    src: node.env.j2
    dest: "{{ _node_proxy_file }}"
    mode: "0600"
  diff: false

- name: Write the settings of the services
  ansible.builtin.template:
    src: "{{ _node_service_files[item] }}"
    dest: "{{ item }}"
    mode: "0644"
    backup: "{{ item == _node_containerd_config and _node_signature not in _node_texts[item] }}"
  loop: "{{ _node_service_files | reject('eq', _node_proxy_file) | list }}"
