- hosts: all
  become: true
  roles: [node]
