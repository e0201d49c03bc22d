# The files are written only now, so that the nodes after one that fails keep their old settings, also through a reboot.
- name: Restart one node
  any_errors_fatal: true
  block:
    - name: Check that the kubelet's unit takes further arguments
      ansible.builtin.assert:
        that: ('$' ~ _node_arguments_variable) in _node_unit.stdout
        fail_msg: The kubelet's unit does not expand $KUBELET_EXTRA_ARGS, so it is not kubeadm's, and the role cannot add to it.
        quiet: true

    # A node that is known to be not Ready, perhaps for want of a pod network, need only report to the cluster again.
    - name: Ask whether the node is Ready
      ansible.builtin.command:
        argv: "{{ _node_kubectl + ['get', 'node', _node_name, '--output=jsonpath={.status.conditions[?(@.type==\"Ready\")].status}'] }}"
      register: _node_ready_before
      changed_when: false
      failed_when: false

    - name: Write the settings of the services
      ansible.builtin.import_tasks: service-files.yml

    - name: Restart the services
      ansible.builtin.systemd_service:
        name: "{{ item }}"
        state: restarted
        daemon_reload: true
      loop: "{{ _node_stale_services }}"
      register: _node_restart
      ignore_errors: true

    - name: Wait until the node is Ready again
      ansible.builtin.script:
        cmd: >-
          wait-for-kubelet.sh {{ node_restart_timeout | int }} {{ _node_name | quote }}
          {{ 'any' if _node_ready_before.stdout in ['False', 'Unknown'] else 'True' }} {{ _node_kubectl | map('quote') | join(' ') }}
      register: _node_return
      changed_when: false
      failed_when: false
      when: _node_restart is succeeded

    - name: Put the old settings back
      when: _node_return.rc | default(1) != 0
      block:
        - name: Restore the files that changed
          ansible.builtin.copy:
            content: "{{ _node_old_service_files[item] }}"
            dest: "{{ item }}"
          loop: "{{ _node_stale_files | select('in', _node_old_service_files) | list }}"
          diff: false

        - name: Remove the files that are new
          ansible.builtin.file:
            path: "{{ item }}"
            state: absent
          loop: "{{ _node_stale_files | reject('in', _node_old_service_files) | list }}"

        - name: Restart the services with the old settings
          ansible.builtin.systemd_service:
            name: "{{ item }}"
            state: restarted
            daemon_reload: true
          loop: "{{ _node_stale_services }}"

        - name: Stop before the next node
          ansible.builtin.fail:
            msg: >-
              The node {{ _node_name }} did not return to Ready after its restart:
              {{ _node_return.stdout | default('a service did not start') | trim }}.
              It has its old settings again, and no further node was restarted. See `journalctl -u kubelet -u containerd`.
