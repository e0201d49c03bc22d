- hosts: lab
  gather_facts: false
  tasks:
    - name: Copy a tree
      copy: { src: "{{ folder }}/tree/", dest: ~/tree }
      tags: tree

    - name: Copy a large file
      copy: { src: "{{ folder }}/large", dest: ~/large }
      tags: copy

    - name: Fetch it back
      fetch: { src: ~/large, dest: "{{ folder }}/fetched", flat: true }
      tags: fetch
