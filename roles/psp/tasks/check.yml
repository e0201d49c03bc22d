- name: Check psp_namespaces
  ansible.builtin.assert:
    that:
      - item.key | string is match('[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')
      - item.value in ['privileged', 'baseline', 'restricted']
    fail_msg: >-
      psp_namespaces has '{{ item.key }}: {{ item.value }}'.
      It takes the name of a namespace, and privileged, baseline or restricted.
    quiet: true
  loop: "{{ psp_asked | dict2items }}"
