- name: Turn swap off
  when: _node_disables_swap
  block:
    - name: Keep swap out of fstab
      ansible.builtin.replace:
        path: /etc/fstab
        regexp: '^([ \t]*[^#\s]\S*[ \t]+\S+[ \t]+swap\b.*)$'
        replace: '# \1'
      register: _node_fstab
      # 257 means that the host has no fstab.
      failed_when: _node_fstab is failed and _node_fstab.rc | default(0) != 257

    # zram and partitions that systemd finds by itself are in no fstab.
    - name: Keep systemd from turning swap on
      ansible.builtin.systemd_service:
        name: swap.target
        masked: true

    - name: List the swap in use
      ansible.builtin.command: swapon --noheadings --show=NAME
      register: _node_swap
      check_mode: false
      changed_when: false

    - name: Stop swapping
      ansible.builtin.command: swapoff --all
      changed_when: true
      when: _node_swap.stdout | length > 0

- name: Load the kernel modules
  community.general.modprobe:
    name: "{{ item }}"
    persistent: present
  loop: "{{ node_kernel_modules }}"

- name: Apply the kernel settings
  ansible.posix.sysctl:
    name: "{{ item.key }}"
    value: "{{ item.value | string }}"
    sysctl_file: /etc/sysctl.d/99-kubernetes.conf
    sysctl_set: true
    reload: false
  loop: "{{ node_sysctls | dict2items }}"
  loop_control:
    label: "{{ item.key }}"
