# Results are hidden because each holds the whole manifest, which is megabytes long.
- name: Download argocd_install_url
  ansible.builtin.uri:
    url: "{{ argocd_install_url }}"
    return_content: true
  register: argocd_download
  until: argocd_download.status | default(0) not in [-1, 429, 500, 502, 503, 504]
  retries: 3
  delay: 2
  failed_when: false
  check_mode: false
  no_log: true
  when: argocd_is_remote

- name: Read argocd_install_url on the host
  ansible.builtin.slurp:
    src: "{{ argocd_path }}"
  register: argocd_host_file
  failed_when: false
  no_log: true
  when: not argocd_is_remote and not argocd_project_file

- name: Check that argocd_install_url was read
  ansible.builtin.assert:
    that: argocd_project_file is truthy or argocd_host_file.content is defined or argocd_download.status | default(0) == 200
    fail_msg: "Cannot read argocd_install_url: {{ (argocd_download if argocd_is_remote else argocd_host_file).msg | default('') }}"
    quiet: true

- name: Check argocd_install_checksum
  ansible.builtin.assert:
    that: actual == argocd_digest[1]
    fail_msg: "argocd_install_checksum does not match the manifest, which has {{ argocd_digest[0] }}:{{ actual }}."
    quiet: true
  vars:
    actual: "{{ argocd_text | hash(argocd_digest[0]) }}"
  when: argocd_install_checksum is truthy

- name: Parse argocd_install_url
  ansible.builtin.set_fact:
    argocd_documents: "{{ argocd_text | from_yaml_all | select | list }}"
  register: argocd_parsed
  ignore_errors: true
  no_log: true

- name: Check that argocd_install_url is a manifest
  ansible.builtin.assert:
    that:
      - argocd_parsed is succeeded
      - argocd_documents is truthy
      - argocd_documents | selectattr('kind', 'undefined') | list is falsy
      - argocd_documents | selectattr('metadata', 'undefined') | list is falsy
    fail_msg: "argocd_install_url does not hold Kubernetes objects. {{ argocd_parsed.msg | default('') }}"
    quiet: true
