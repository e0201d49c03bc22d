- name: Look for NetworkManager
  ansible.builtin.stat:
    path: /etc/NetworkManager/conf.d
  register: _node_network_manager

- name: Keep NetworkManager from rewriting resolv.conf
  when:
    - _node_network_manager.stat.exists
    - openshift_node_dnsmasq_install_network_manager_hook | bool or openshift_node_dnsmasq_disable_network_manager_dns | bool
  block:
    - name: Remove the hook of older installers, which switches without a check
      ansible.builtin.file:
        path: /etc/NetworkManager/dispatcher.d/99-origin-dns.sh
        state: absent

    - name: Set dns=none for NetworkManager
      ansible.builtin.copy:
        content: |
          [main]
          dns=none
        dest: "{{ _node_network_manager_conf }}"
        mode: "0644"
      register: _node_dns_none

    - name: Note that NetworkManager was told
      ansible.builtin.set_fact:
        _node_progress: "{{ _node_progress | combine({'network_manager': _node_dns_none is changed}) }}"

    - name: Reload NetworkManager
      ansible.builtin.import_tasks: network-manager.yml
      when: _node_dns_none is changed

- name: See whether resolv.conf would change
  ansible.builtin.template:
    src: resolv.conf.j2
    dest: /etc/resolv.conf
    mode: "0644"
  check_mode: true
  diff: false
  register: _node_pending

# cp keeps a link a link, and any bytes as they are.
- name: Keep the old resolv.conf
  ansible.builtin.command:
    argv: [cp, --archive, --remove-destination, /etc/resolv.conf, "{{ _node_previous_resolv_conf }}"]
  changed_when: true
  when: _node_pending is changed

- name: Note that the old resolv.conf is kept
  ansible.builtin.set_fact:
    _node_progress: "{{ _node_progress | combine({'kept': _node_pending is changed}) }}"

- name: Point resolv.conf at dnsmasq
  ansible.builtin.template:
    src: resolv.conf.j2
    dest: /etc/resolv.conf
    mode: "0644"

- name: Resolve the probe name after the switch
  ansible.builtin.command:
    argv: "{{ _node_probe_system }}"
  environment: "{{ _node_probe_environment }}"
  changed_when: false
