- name: Follow the servers of systemd-resolved or NetworkManager
  when: _node_followed_file | length > 0
  block:
    - name: Write the units that follow them
      ansible.builtin.template:
        src: "{{ item | basename }}.j2"
        dest: "{{ item }}"
        mode: "0644"
      loop: "{{ _node_follower_files }}"
      register: _node_follower

    # The service also runs at boot, for a change while the host was down.
    - name: Enable the units that follow them
      ansible.builtin.systemd_service:
        name: node-dns-upstreams.{{ item }}
        enabled: true
        state: "{{ omit if item == 'service' else 'restarted' if _node_follower is changed else 'started' }}"
        daemon_reload: "{{ _node_follower is changed }}"
      loop: [service, path]
      when: not (ansible_check_mode and _node_follower is changed)

- name: Stop following them
  when: _node_followed_file | length == 0 and _node_stats[_node_follower_files[-1]].exists
  block:
    - name: Disable the units that followed them
      ansible.builtin.systemd_service:
        name: node-dns-upstreams.{{ item }}
        enabled: false
        state: stopped
      loop: [path, service]

    - name: Remove the units that followed them
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: "{{ _node_follower_files }}"
