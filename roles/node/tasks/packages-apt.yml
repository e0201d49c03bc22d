- name: Ask whether the host's own sources have this version
  when: _node_may_use_own_source and not ansible_check_mode
  block:
    - name: Fetch the package lists
      ansible.builtin.apt:
        update_cache: true
      changed_when: false

    - name: List the versions that apt knows
      ansible.builtin.command:
        argv: "{{ ['apt-cache', 'madison'] + _node_outdated_packages }}"
      register: _node_offered_debs
      changed_when: false

- name: Add the package source
  ansible.builtin.import_tasks: package-source.yml
  vars:
    _node_offered: "{{ _node_offered_debs.stdout | default('') | regex_findall('(\\S+) [|] +' ~ _node_version | regex_escape ~ '-') }}"

# Check mode cannot fetch the package lists, which a fresh host lacks. So a package that apt does not know counts as missing.
- name: See whether apt has anything to install
  ansible.builtin.apt:
    name: "{{ _node_other_packages }}"
  check_mode: true
  register: _node_debs
  changed_when: _node_debs is changed or _node_debs.msg | default('') is search('No package matching') or _node_outdated_packages | length > 0
  failed_when: false

- name: Install the packages with apt
  ansible.builtin.apt:
    name: "{{ _node_other_packages + _node_outdated_packages | map('regex_replace', '$', '=' ~ _node_version ~ '-*') | list }}"
    state: present
    update_cache: true
    allow_downgrade: true
    fail_on_autoremove: true
    allow_change_held_packages: "{{ _node_outdated_packages | length > 0 }}"
    # On a node that runs pods, no package may restart a service.
    policy_rc_d: "{{ 101 if _node_has_joined else omit }}"
  when: not ansible_check_mode and (_node_debs is changed or 'msg' in _node_debs)

- name: Hold the Kubernetes packages at their version
  ansible.builtin.dpkg_selections:
    name: "{{ item }}"
    selection: hold
  loop: "{{ _node_held_packages }}"
  when: not ansible_check_mode or item in _node_installed
