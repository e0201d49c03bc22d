- name: Install the packages
  environment: "{{ _node_proxy }}"
  # Check mode has not really repaired DNS, so no repository can be reached.
  when: not (ansible_check_mode and _node_repair | default({}) is changed)
  block:
    - name: Install the packages with dnf or yum
      ansible.builtin.package:
        name: "{{ _node_packages }}"
        state: present
        use: "{{ node_package_manager }}"
      register: _node_rpms
      until: _node_rpms is succeeded
      retries: 2
      delay: 2
      when: not _node_uses_apt

    # Check mode cannot fetch the package lists, which a fresh host lacks. So a package that apt does not know counts as missing.
    - name: See whether apt has anything to install
      ansible.builtin.apt:
        name: "{{ _node_packages }}"
      check_mode: true
      register: _node_debs
      changed_when: _node_debs is changed or _node_debs.msg | default('') is search('No package matching')
      failed_when: false
      when: _node_uses_apt

    - name: Install the packages with apt
      ansible.builtin.apt:
        name: "{{ _node_packages }}"
        state: present
        update_cache: true
      when: _node_uses_apt and not ansible_check_mode and (_node_debs is changed or 'msg' in _node_debs)
