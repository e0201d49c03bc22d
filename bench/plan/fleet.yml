# Only ever planned. The hosts h1 to h10 get more workers, and h500 one more site.
- name: Configure the fleet
  hosts: all
  gather_facts: false
  vars:
    root: /home/deploy/fleet
    number: "{{ inventory_hostname[1:] | int }}"
    workers: "{{ 16 if number | int <= 10 else 4 }}"
    sites: "{{ ['api', 'admin'] + (['legacy'] if number | int == 500 else []) }}"
  tasks:
    - name: Create directories
      ansible.builtin.file: { path: "{{ root }}/{{ item }}", state: directory, mode: "0755" }
      loop: [sites, log]

    - name: Configure sites
      ansible.builtin.copy:
        dest: "{{ root }}/sites/{{ item }}.conf"
        content: "{% for route in range(50) %}route /{{ item }}/{{ route }} workers={{ workers }}\n{% endfor %}"
        mode: "0644"
      loop: "{{ sites }}"
      notify: Reload

    - name: Apply settings
      ansible.builtin.lineinfile:
        path: /home/deploy/.bashrc
        regexp: "^{{ item.key }}="
        line: "{{ item.key }}={{ item.value }}"
      loop: "{{ {'WORKERS': workers, 'HISTSIZE': 5000} | dict2items }}"
      notify: Reload

    - name: Look at a planned file
      ansible.builtin.stat: { path: "{{ root }}/sites/api.conf" }
      register: site
      failed_when: not site.stat.exists
  handlers:
    - name: Reload
      ansible.builtin.command: /bin/true
