- name: Check the form of the checksum
  ansible.builtin.assert:
    that: manifest_checksum | lower is match('((sha256|sha384|sha512|sha1|md5):)?[0-9a-f]+$') or not (manifest_checksum or _manifest_is_remote)
    fail_msg: "{{ manifest_checksum_name }} must be the manifest's SHA-256, or ALGORITHM:VALUE. A manifest that is downloaded needs one."
    quiet: true

# Results are hidden because each holds the whole manifest, which may be megabytes long.
- name: Download the manifest
  ansible.builtin.uri:
    url: "{{ manifest_source }}"
    return_content: true
  register: _manifest_download
  until: _manifest_download.status | default(0) not in [-1, 429, 500, 502, 503, 504]
  retries: 3
  delay: 2
  failed_when: false
  ignore_errors: true
  check_mode: false
  no_log: true
  when: _manifest_is_remote

- name: Read the manifest on the host
  ansible.builtin.slurp:
    src: "{{ _manifest_path }}"
  register: _manifest_host_file
  failed_when: false
  no_log: true
  when: not _manifest_is_remote and not _manifest_project_file

- name: Check that the manifest was read
  ansible.builtin.assert:
    that: _manifest_project_file is truthy or _manifest_host_file.content is defined or _manifest_download.status | default(0) == 200
    fail_msg: "Cannot read {{ manifest_source_name }}: {{ (_manifest_download if _manifest_is_remote else _manifest_host_file).msg | default('') }}"
    quiet: true

- name: Compare the checksum
  ansible.builtin.assert:
    that: actual == _manifest_digest[1]
    fail_msg: "{{ manifest_checksum_name }} does not match the manifest, which has {{ _manifest_digest[0] }}:{{ actual }}."
    quiet: true
  vars:
    actual: "{{ _manifest_text | hash(_manifest_digest[0]) }}"
  when: manifest_checksum is truthy

- name: Parse the manifest
  ansible.builtin.set_fact:
    manifest_objects: "{{ _manifest_text | from_yaml_all | select | list }}"
  register: _manifest_parsed
  ignore_errors: true
  no_log: true

- name: Check that the manifest holds objects
  ansible.builtin.assert:
    that:
      - _manifest_parsed is succeeded
      - manifest_objects is truthy
      - manifest_objects | selectattr('kind', 'undefined') | list is falsy
      - manifest_objects | rejectattr('kind', 'search', 'List$') | selectattr('metadata', 'undefined') | list is falsy
    fail_msg: "{{ manifest_source_name }} does not hold Kubernetes objects. {{ _manifest_parsed.msg | default('') }}"
    quiet: true
