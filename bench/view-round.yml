- name: Set a fact
  set_fact:
    label: "{{ inventory_hostname }}-{{ item }}"
- name: Show it
  debug:
    msg: "This is {{ label }}"
- name: Skip most hosts
  command: echo {{ label }}
  when: inventory_hostname.endswith('00')
