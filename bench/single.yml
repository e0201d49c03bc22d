# Start-up cost: one command on this machine, with no facts.
- name: Run one local command
  hosts: all
  gather_facts: false
  tasks:
    - name: Do nothing
      ansible.builtin.command: /bin/true
