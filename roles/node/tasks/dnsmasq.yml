- name: Create the folders for DNS
  ansible.builtin.file:
    path: "{{ item }}"
    state: directory
    mode: "0755"
  loop: [/etc/dnsmasq.d, "{{ _node_saved_resolv_conf | dirname }}"]

- name: Save the upstream servers for later runs and for the kubelet
  ansible.builtin.template:
    src: resolv-upstream.conf.j2
    dest: "{{ _node_saved_resolv_conf }}"
    mode: "0644"

# The block's rescue must know what this run did, and not what an earlier play did.
- name: Note that nothing is switched yet
  ansible.builtin.set_fact:
    _node_progress: {}

- name: Resolve through dnsmasq
  block:
    - name: Configure dnsmasq
      ansible.builtin.template:
        src: "{{ item | basename }}.j2"
        dest: "{{ item }}"
        mode: "0644"
      loop:
        - /etc/dnsmasq.d/origin-dns.conf
        - /etc/dnsmasq.d/origin-upstream-dns.conf
        - /etc/systemd/system/dnsmasq.service
      register: _node_dnsmasq_files

    - name: Add your own settings for dnsmasq
      ansible.builtin.copy:
        src: "{{ openshift_node_dnsmasq_additional_config_file }}"
        dest: /etc/dnsmasq.d/openshift-ansible.conf
        mode: "0644"
        validate: "{{ omit if ansible_check_mode else 'dnsmasq --test --conf-file=%s' }}"
      register: _node_dnsmasq_extra
      when: openshift_node_dnsmasq_additional_config_file | length > 0

    - name: Remove your earlier settings for dnsmasq
      ansible.builtin.file:
        path: /etc/dnsmasq.d/openshift-ansible.conf
        state: absent
      register: _node_dnsmasq_no_extra
      when: openshift_node_dnsmasq_additional_config_file | length == 0

    # Not a handler: the probe below must meet the new settings.
    - name: Run dnsmasq
      vars:
        stale: "{{ [_node_dnsmasq_files, _node_dnsmasq_extra, _node_dnsmasq_no_extra, _node_repair] | select('changed') | list | length > 0 }}"
      ansible.builtin.systemd_service:
        name: dnsmasq
        state: "{{ 'restarted' if stale else 'started' }}"
        enabled: true
        daemon_reload: "{{ stale }}"
      # In check mode, a unit that would be written is not there to ask about.
      when: not (ansible_check_mode and _node_dnsmasq_files is changed)

    - name: Resolve the probe name through dnsmasq
      ansible.builtin.command:
        argv: "{{ _node_probe_candidate }}"
        stdin: "{{ lookup('ansible.builtin.template', 'resolv.conf.j2') }}"
      environment: "{{ _node_probe_environment }}"
      changed_when: false

    - name: Switch to dnsmasq
      ansible.builtin.import_tasks: dns-switch.yml

  rescue:
    - name: Go back to DNS that works
      ansible.builtin.import_tasks: dns-rollback.yml

- name: Follow the host's DNS servers between runs
  ansible.builtin.import_tasks: dns-follow.yml
