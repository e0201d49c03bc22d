- name: Ask whether the host's own sources have this version
  ansible.builtin.package:
    list: "{{ item }}"
    disable_excludes: all
    use: "{{ _node_package_manager }}"
  loop: "{{ _node_outdated_packages if _node_may_use_own_source else [] }}"
  register: _node_offered_rpms

- name: Add the package source
  ansible.builtin.import_tasks: package-source.yml
  vars:
    _node_offered: >-
      {{ _node_offered_rpms.results | map(attribute='results') | flatten | selectattr('version', 'eq', _node_version) | map(attribute='name') | list }}

- name: Install the packages with dnf or yum
  # In check mode, a source that would be written is not there to ask.
  when: not (ansible_check_mode and _node_source is changed)
  block:
    - name: Install the Kubernetes packages
      ansible.builtin.package:
        name: "{{ _node_outdated_packages | map('regex_replace', '$', '-' ~ _node_version) | list }}"
        state: present
        allow_downgrade: true
        disable_excludes: all
        use: "{{ _node_package_manager }}"
      register: _node_rpms
      until: _node_rpms is succeeded
      retries: 2
      delay: 2
      when: _node_outdated_packages | length > 0

    - name: Install the other packages
      ansible.builtin.package:
        name: "{{ _node_other_packages }}"
        state: present
        use: "{{ _node_package_manager }}"
      register: _node_rpms
      until: _node_rpms is succeeded
      retries: 2
      delay: 2

- name: Hold the Kubernetes packages at their version
  vars:
    main: "{{ _node_texts[_node_dnf_conf] | regex_findall('(?ms)^\\[main\\](.*?)(?=^\\[|\\Z)') | join }}"
    setting: "{{ main | regex_findall('(?m)^(exclude(?:pkgs)?)[ \\t]*=[ \\t]*(.*)') | last | default(['exclude', '']) }}"
    excluded: "{{ setting[1].replace(',', ' ').split() }}"
  community.general.ini_file:
    path: "{{ _node_dnf_conf }}"
    section: main
    option: "{{ setting[0] }}"
    value: "{{ (excluded + _node_held_packages) | unique | join(' ') }}"
    no_extra_spaces: true
    follow: true
  # The file may hold a proxy's password.
  diff: false
  when: _node_held_packages | reject('in', excluded) | list | length > 0
