# tsible-playbook -i localhost, -c local site.yml --diff
- name: Use the module in library and the filter in filter_plugins
  hosts: all
  gather_facts: false
  tasks:
    - name: Name the default branch
      git_setting:
        file: ~/tsible-example.gitconfig
        key: init.defaultBranch
        value: "{{ 'Main Line' | slug }}"
