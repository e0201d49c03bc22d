- name: Check the variables
  ansible.builtin.import_tasks: check.yml

- name: Find the cluster
  ansible.builtin.import_role:
    name: kube-api
  vars:
    kubeconfig_host: "{{ inventory_hostname }}"

# It also gives the reason if the file is not a kubeconfig, which the hidden tasks below cannot.
- name: Reach the cluster through kubeconfig_path
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    definition: "{{ kubectl_config_probe }}"
  changed_when: false
  check_mode: false
  diff: false
  when: kubectl_config_state == 'present'

- name: Read kubeconfig_path
  ansible.builtin.slurp:
    src: "{{ kubeconfig_path }}"
  register: kubectl_config_source_file
  no_log: true

- name: Find its folder
  ansible.builtin.command:
    cmd: pwd
    chdir: "{{ kubectl_config_source_file.source | dirname or '.' }}"
  register: kubectl_config_folder
  changed_when: false
  check_mode: false

- name: Look for kubectl_config_dest and its folder
  ansible.builtin.stat:
    path: "{{ item }}"
    follow: true
    get_checksum: false
    get_mime: false
    get_attributes: false
  loop: ["{{ kubectl_config_dest }}", "{{ kubectl_config_dest | dirname or '.' }}"]
  register: kubectl_config_places

- name: Read kubectl_config_dest
  ansible.builtin.slurp:
    src: "{{ kubectl_config_dest }}"
  register: kubectl_config_dest_file
  no_log: true
  when: kubectl_config_places.results[0].stat.exists

- name: Parse kubectl_config_dest
  ansible.builtin.assert:
    that: kubectl_config_old is mapping and kubectl_config_old.kind | default('Config') == 'Config'
  register: kubectl_config_parsed
  ignore_errors: true
  no_log: true

- name: Check that kubectl_config_dest is a kubeconfig
  ansible.builtin.assert:
    that: kubectl_config_parsed is succeeded
    fail_msg: "kubectl_config_dest is '{{ kubectl_config_dest }}', which exists and is not a kubeconfig."
    quiet: true

- name: Check that the other contexts stay as they are
  ansible.builtin.assert:
    that: kubectl_config_clashes is falsy
    fail_msg: >-
      The contexts {{ kubectl_config_clashes | join(', ') }} use a cluster or user named '{{ kubectl_config_name }}'.
      Set kubectl_config_context to another name.
    quiet: true
  when: kubectl_config_state == 'present'

- name: Check that the new context works (cluster_lb_address, cluster_vip, kube_apiserver_secure_port, kubectl_config_token)
  kubernetes.core.k8s:
    kubeconfig: "{{ kubectl_config_new }}"
    context: "{{ kubectl_config_name }}"
    definition: "{{ kubectl_config_probe }}"
  changed_when: false
  check_mode: false
  diff: false
  when: kubectl_config_state == 'present'

- name: Create the folder
  ansible.builtin.file:
    path: "{{ kubectl_config_dest | dirname }}"
    state: directory
    owner: "{{ kubectl_config_owner | default(omit) }}"
    mode: "0700"
  when: kubectl_config_state == 'present' and not kubectl_config_places.results[1].stat.exists

# A file that already says the same keeps its comments and layout.
- name: Write the kubeconfig
  ansible.builtin.copy:
    dest: "{{ kubectl_config_dest }}"
    content: >-
      {{ kubectl_config_dest_file.content | b64decode if wanted == kubectl_config_old
         else wanted | to_nice_yaml(indent=2, width=4096) }}
    owner: "{{ kubectl_config_owner | default(omit) }}"
    mode: "0600"
    follow: true
    backup: true
  diff: false
  vars:
    wanted: "{{ kubectl_config_new if kubectl_config_state == 'present' else kubectl_config_without }}"
  when: kubectl_config_state == 'present' or kubectl_config_without != kubectl_config_old
