- name: Check the variables
  vars:
    rules:
      - text: fluentd_namespace must be the name of a namespace.
        holds: "{{ fluentd_namespace | string is match('[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$') }}"
      - text: fluentd_image must be the name of an image.
        holds: "{{ fluentd_image | string is match('[^ ]+$') }}"
      - text: fluentd_elasticsearch_port must be from 1 to 65535.
        holds: "{{ 0 < fluentd_elasticsearch_port | int < 65536 }}"
  ansible.builtin.assert:
    that: rules | rejectattr('holds') | list == []
    fail_msg: "{{ rules | rejectattr('holds') | map(attribute='text') | join(' ') }}"
    quiet: true
  when: cluster_logging | bool
