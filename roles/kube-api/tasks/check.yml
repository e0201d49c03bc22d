- name: Check kubeconfig_host
  ansible.builtin.assert:
    that: kubeconfig_host in groups['all'] + ['localhost'] + ansible_play_hosts_all
    fail_msg: "kubeconfig_host is '{{ kubeconfig_host }}', which is not a host of the inventory."
    quiet: true
