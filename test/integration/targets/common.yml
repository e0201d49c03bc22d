# The common modules with awkward names, relative to the home folder so that a name may start with a dash.
- hosts: all
  tasks:
    - assert:
        that:
          - ansible_facts.distribution == 'Debian'
          - ansible_facts.service_mgr == 'systemd'
          - ansible_facts.all_ipv4_addresses == [ansible_host]
          - ansible_facts.memtotal_mb > 0 and ansible_facts.processor_vcpus > 0
          - ansible_facts.date_time.iso8601 is match('\d{4}-\d\d-\d\dT')
          - ansible_facts.user_id == 'root'
    - include_tasks: one-name.yml
      loop: ["-a b'c\"d", "é日本\nx [*]", "back\\slash;`y`"]
      loop_control: { loop_var: odd }
