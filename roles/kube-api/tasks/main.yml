- name: Check the variables
  ansible.builtin.import_tasks: check.yml

- name: Find the kubeconfig
  when: kube_api_is_caller
  delegate_to: "{{ kubeconfig_host }}"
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
        fail_msg: "kubeconfig_path is '{{ kubeconfig_path }}', which is not a readable file on {{ kubeconfig_host }}."
        quiet: true
