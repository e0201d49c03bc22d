- name: Set up cluster logging
  when: cluster_logging | bool
  block:
    - name: Check the variables
      ansible.builtin.assert:
        that: item.valid
        fail_msg: "{{ item.name }} must be {{ item.wanted }}."
        quiet: true
      loop:
        - name: fluentd_namespace
          valid: "{{ fluentd_namespace | string is match('[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$') }}"
          wanted: the name of a namespace
        - name: fluentd_image
          valid: "{{ fluentd_image | string is match('[^ ]+$') }}"
          wanted: the name of an image
        - name: fluentd_elasticsearch_port
          valid: "{{ 0 < fluentd_elasticsearch_port | int < 65536 }}"
          wanted: from 1 to 65535
      loop_control:
        label: "{{ item.name }}"

    - name: Find the cluster
      ansible.builtin.import_role:
        name: kube-api

    - name: Install the DaemonSet
      ansible.builtin.import_tasks: install.yml
      when: inventory_hostname == kubeconfig_host

    # The old pods go on shipping logs if the DaemonSet has failed.
    - name: Remove the manifests of older installs
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop:
        - "{{ kube_manifest_dir }}/fluentd-es.yaml"
        - "{{ kube_addons_dir }}/cluster-logging/fluentd-es-ds.yaml"
      when: hostvars[kubeconfig_host].fluentd_installed | default(false)
