- hosts: lab
  become: true
  roles:
    - "{{ role }}"
