- hosts: lab
  become: true
  roles:
    - kubespray_defaults
    - { role: network_facts, when: role != 'bootstrap_os' }
    - "{{ role }}"
