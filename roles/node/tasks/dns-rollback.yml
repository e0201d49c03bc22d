- name: Restore the old resolv.conf
  ansible.builtin.command:
    argv: [mv, --force, --no-target-directory, "{{ _node_previous_resolv_conf }}", /etc/resolv.conf]
  changed_when: true
  when: _node_progress.kept | default(false)

- name: Resolve the probe name without the switch
  ansible.builtin.command:
    argv: "{{ _node_probe_system }}"
  environment: "{{ _node_probe_environment }}"
  register: _node_rollback_probe
  check_mode: false
  changed_when: false
  failed_when: false

# After an earlier run, the old file also names the dnsmasq that has just failed.
- name: Point resolv.conf at the upstream servers
  ansible.builtin.template:
    src: resolv-upstream.conf.j2
    dest: /etc/resolv.conf
    mode: "0644"
  when: _node_rollback_probe.rc != 0

- name: Give resolv.conf back to NetworkManager
  when: _node_progress.network_manager | default(false) and _node_rollback_probe.rc == 0
  block:
    - name: Remove dns=none
      ansible.builtin.file:
        path: "{{ _node_network_manager_conf }}"
        state: absent

    - name: Reload NetworkManager
      ansible.builtin.import_tasks: network-manager.yml

- name: Report the failure
  ansible.builtin.fail:
    msg: >-
      The node does not resolve {{ _node_probe_name }} through dnsmasq on {{ _node_dns_ip }}.
      The task "{{ ansible_failed_task.name }}" failed: {{ ansible_failed_result.msg | default('see above') }}
      /etc/resolv.conf {{ 'is as it was' if _node_rollback_probe.rc == 0 else 'now names the upstream servers' }}.
      See `journalctl -u dnsmasq`.
