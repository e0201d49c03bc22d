- name: Report settings that this host's own container runtime does not get
  ansible.builtin.debug:
    msg: >-
      This host has a container runtime of its own, so node_registry_mirrors and node_containerd_options are not applied.
      Set node_containerd_enabled to replace containerd's configuration.
  when: not _node_manages_containerd and (node_registry_mirrors or node_containerd_options) | length > 0

# containerd reads these for each pull, so they need no restart.
- name: Set up the registry mirrors
  when: _node_manages_containerd
  block:
    - name: Create a directory for each registry
      ansible.builtin.file:
        path: /etc/containerd/certs.d/{{ item }}
        state: directory
        mode: "0755"
      loop: "{{ ['.'] + node_registry_mirrors | list }}"

    - name: Name each registry's mirror
      ansible.builtin.template:
        src: registry-mirror.toml.j2
        dest: /etc/containerd/certs.d/{{ item.key }}/hosts.toml
        mode: "0644"
      loop: "{{ node_registry_mirrors | dict2items }}"
      loop_control:
        label: "{{ item.key }}"

    - name: Look for the mirrors of earlier runs
      ansible.builtin.find:
        paths: /etc/containerd/certs.d
        patterns: hosts.toml
        contains: "# {{ _node_signature }}"
        recurse: true
      register: _node_mirror_files
      when: not ansible_check_mode or _node_signature in _node_texts[_node_containerd_config]

    - name: Remove the mirrors that are no longer listed
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: "{{ _node_mirror_files.files | default([]) | map(attribute='path') | list }}"
      when: item | dirname | basename not in node_registry_mirrors
