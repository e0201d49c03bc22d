- name: Look for the manifests of older installs
  ansible.builtin.stat:
    path: "{{ item }}"
    get_checksum: false
    get_mime: false
    get_attributes: false
  loop:
    - "{{ kube_manifest_dir }}/fluentd-es.yaml"
    - "{{ kube_addons_dir }}/cluster-logging/fluentd-es-ds.yaml"
  register: fluentd_old

# Check mode has created no pod to wait for.
- name: Wait until this node's new pod is ready
  ansible.builtin.include_tasks: wait-for-pod.yml
  when: fluentd_old_files is truthy and not ansible_check_mode

- name: Remove the manifests of older installs
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ fluentd_old_files }}"
