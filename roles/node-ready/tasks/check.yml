- name: Check node_ready_timeout
  ansible.builtin.assert:
    that: node_ready_timeout | int > 0
    fail_msg: node_ready_timeout must be a number of seconds above 0.
    quiet: true
