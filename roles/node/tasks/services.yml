- name: Read the kubelet's unit
  ansible.builtin.command: systemctl cat kubelet
  register: _node_unit
  check_mode: false
  changed_when: false
  # Hidden, because a drop-in may hold a proxy's password.
  no_log: true
  when: _node_has_joined

- name: Create the directories of the services
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
  loop: "{{ ([kube_manifest_dir] + _node_service_files | map('dirname') | list) | unique }}"

- name: Read the settings of the services
  ansible.builtin.slurp:
    src: "{{ item }}"
  loop: "{{ _node_service_files | list }}"
  register: _node_service_read
  failed_when: _node_service_read.content is undefined and _node_service_read.msg is not search('(?i)not found')
  no_log: true

- name: Find the settings that change
  ansible.builtin.set_fact:
    _node_stale_files: >-
      {%- set paths = [] -%}
      {%- for path, template in _node_service_files.items()
            if _node_old_service_files[path] | default('') != lookup('ansible.builtin.template', template) -%}
        {%- set _ = paths.append(path) -%}
      {%- endfor -%}
      {{ paths }}

- name: Apply the settings
  vars:
    needs_care: "{{ _node_has_joined and _node_stale_files | length > 0 and services_enabled | bool and not ansible_check_mode }}"
  block:
    # Each host includes the file with an item of its own, and the linear strategy runs such includes one after another.
    - name: Restart the nodes of a running cluster one at a time
      ansible.builtin.include_tasks: restart.yml
      loop: ["{{ inventory_hostname }}"]
      loop_control:
        loop_var: _node_turn
      when: needs_care

    - name: Write the settings of the services
      ansible.builtin.import_tasks: service-files.yml
      when: not needs_care

    # Check mode has installed no unit to ask about.
    - name: Enable and start the services
      ansible.builtin.systemd_service:
        name: "{{ item }}"
        enabled: true
        state: "{{ 'restarted' if item in _node_stale_services and not needs_care else 'started' }}"
        daemon_reload: "{{ item in _node_stale_services and not needs_care }}"
      loop: "{{ (['containerd'] if _node_manages_containerd else []) + [_node_service] }}"
      when: services_enabled | bool and not (ansible_check_mode and _node_stale_files | length > 0)
