# Sets up a small shop. It needs no root, and writes only under ~/shop on each host.
- name: Prepare every host
  hosts: all
  tasks:
    - name: Create the folders
      ansible.builtin.file:
        path: "{{ app_root }}/{{ item }}"
        state: directory
        mode: "0755"
      loop: [conf, log]

- name: Configure the database
  hosts: db
  gather_facts: false
  tasks:
    - name: Set the port
      ansible.builtin.lineinfile:
        path: "{{ app_root }}/conf/db.conf"
        regexp: ^port =
        line: port = {{ database_port }}
        create: true
        mode: "0640"

- name: Configure the web servers
  hosts: web
  gather_facts: false
  tasks:
    - name: Write the settings
      ansible.builtin.template:
        src: web.conf.j2
        dest: "{{ app_root }}/conf/web.conf"
        mode: "0644"
      notify: Log the reload

    - name: Read the settings back
      ansible.builtin.command: cat {{ app_root }}/conf/web.conf
      register: settings
      changed_when: false

    - name: Show what each host has
      ansible.builtin.debug:
        msg: "{{ settings.stdout_lines | join(', ') }} (on {{ ansible_facts.system }})"

  handlers:
    - name: Log the reload
      ansible.builtin.shell: date >> {{ app_root }}/log/reloads
