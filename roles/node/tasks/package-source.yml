# _node_offered lists the packages that the host's own sources have in the right version.

# apt refuses to work at all if one address is listed twice, with different keys.
- name: Look for the same address among the host's own sources
  ansible.builtin.command:
    argv:
      - grep
      - --recursive
      - --files-with-matches
      - --no-messages
      - --include=*.list
      - --include=*.sources
      - --include=*.repo
      - --exclude={{ _node_source_file | basename }}
      - --extended-regexp
      - ^[^#]*{{ _node_repository | regex_replace('([][.*+?^$(){}|\\])', '\\\1') }}/?([[:space:]]|$)
      - "{{ '/etc/apt' if _node_uses_apt else '/etc/yum.repos.d' }}"
    expand_argument_vars: false
  register: _node_same_source
  check_mode: false
  changed_when: false
  failed_when: "'stdout' not in _node_same_source"

- name: Add the package source
  when:
    - _node_held_packages | length > 0 and _node_same_source.stdout | length == 0
    - _node_is_given_source or _node_outdated_packages | reject('in', _node_offered) | list | length > 0
  vars:
    template: kubernetes.{{ 'sources' if _node_uses_apt else 'repo' }}.j2
    # The key's expiry date moves, so it is fetched again whenever packages are.
    needs_key: >-
      {{ kube_package_gpgcheck | bool and not ansible_check_mode
         and (_node_outdated_packages | length > 0 or _node_texts[_node_source_file] != lookup('ansible.builtin.template', template)) }}
  block:
    - name: Create the directories for the source and its key
      ansible.builtin.file:
        path: "{{ item | dirname }}"
        state: directory
        mode: "0755"
      loop: "{{ [_node_source_file] + ([_node_apt_key] if _node_uses_apt else []) }}"

    # The source names the fingerprint, so apt trusts no other key in this file.
    - name: Download the source's key for apt
      ansible.builtin.get_url:
        url: "{{ _node_key_url }}"
        dest: "{{ _node_apt_key }}"
        mode: "0644"
        force: true
      when: _node_uses_apt and needs_key

    - name: Import the source's key for rpm
      ansible.builtin.rpm_key:
        key: "{{ _node_key_url | regex_replace('^file://', '') }}"
        fingerprint: "{{ kube_package_key_fingerprint }}"
      when: not _node_uses_apt and needs_key

    - name: Write the package source
      ansible.builtin.template:
        src: "{{ template }}"
        dest: "{{ _node_source_file }}"
        mode: "0644"
      register: _node_source
