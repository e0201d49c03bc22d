- name: Install the packages
  environment: "{{ _node_proxy }}"
  # Check mode has not really repaired DNS, so no repository can be reached.
  when: not (ansible_check_mode and _node_repair | default({}) is changed)
  block:
    - name: Install the packages with apt
      ansible.builtin.include_tasks: packages-apt.yml
      when: _node_uses_apt

    - name: Install the packages with dnf or yum
      ansible.builtin.include_tasks: packages-dnf.yml
      when: not _node_uses_apt
