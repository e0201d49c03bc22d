- name: Check kubeconfig_host
  ansible.builtin.assert:
    that: kubeconfig_host in ansible_play_hosts_all
    fail_msg: "kubeconfig_host is '{{ kubeconfig_host }}', which is not a host of this play."
    quiet: true

- name: Find the kubeconfig
  when: inventory_hostname == kubeconfig_host
  block:
    - name: Look for the kubeconfig
      ansible.builtin.stat:
        path: "{{ kubeconfig_path }}"
        follow: true
        get_checksum: false
        get_mime: false
        get_attributes: false
      register: kube_api_file

    - name: Check kubeconfig_path
      ansible.builtin.assert:
        that: kube_api_file.stat.exists and kube_api_file.stat.isreg and kube_api_file.stat.readable
        fail_msg: "kubeconfig_path is '{{ kubeconfig_path }}', which is not a readable file on {{ inventory_hostname }}."
        quiet: true
