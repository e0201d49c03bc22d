- hosts: lab
  become: true
  vars:
    api_port: 6443
    server_group: lab
    agent_group: lab
  roles:
    - "{{ checkouts }}/k3s-ansible/roles/{{ role }}"
