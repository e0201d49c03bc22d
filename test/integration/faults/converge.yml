# The benchmark's role, between commands that leave a line each time they run.
- name: before
  hosts: all
  gather_facts: false
  tasks:
    - &count
      name: Count
      shell: echo {{ ansible_play_name }}{{ item }} >> /var/tmp/ran
      become: "{{ item is even }}"
      loop: [1, 2, 3]

- import_playbook: ../../../bench/converge.yml

- name: after
  hosts: all
  gather_facts: false
  tasks: [*count]
