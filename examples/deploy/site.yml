- name: Deploy
  hosts: all
  serial: 1
  gather_facts: false
  tasks:
    - name: Write the version
      ansible.builtin.copy:
        content: "{{ version }}\n"
        dest: ~/tsible-example-{{ inventory_hostname }}.version
        mode: "0644"
      notify: Restart
  handlers:
    - name: Restart
      ansible.builtin.command:
        argv: [echo, Restarting with, "{{ version }}"]
