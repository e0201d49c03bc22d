- hosts: lab
  become: true
  collections: [debops.debops]
  vars:
    secret: "{{ scratch }}/secret"
  pre_tasks:
    - import_role: { name: etc_aliases, tasks_from: main_env }
      when: role == 'etc_aliases'
  roles:
    - "{{ role }}"
