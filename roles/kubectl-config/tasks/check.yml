- name: Check the variables
  ansible.builtin.assert:
    that: 0 < kube_apiserver_secure_port | default(1) | int < 65536
    fail_msg: kube_apiserver_secure_port must be from 1 to 65535.
    quiet: true

- name: Check that the source is not its own destination
  ansible.builtin.assert:
    that: kubectl_config_state == 'present' or kubectl_config_dest != kubeconfig_path
    fail_msg: kubectl_config_dest is kubeconfig_path, whose context the role does not remove.
    quiet: true
