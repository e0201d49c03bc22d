- hosts: all
  gather_facts: false
  become: true
  tasks:
    - copy: {src: "{{ large_file }}", dest: /srv/large, mode: "0640"}
