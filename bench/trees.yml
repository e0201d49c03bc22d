- hosts: lab
  gather_facts: false
  tasks:
    - name: Copy a tree
      copy: { src: "{{ folder }}/tree/", dest: "~/{{ target }}" }
      tags: tree

    - name: Copy a large file
      copy: { src: "{{ folder }}/large", dest: "~/{{ target }}" }
      tags: copy

    - name: Fetch it back
      fetch: { src: "~/{{ target }}", dest: "{{ folder }}/fetched", flat: true }
      tags: fetch
