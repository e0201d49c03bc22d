- name: Find the level of kube-system if it has no label
  ansible.builtin.import_role:
    name: kube-api
    tasks_from: default-levels
  vars:
    kube_api_unlabelled_namespaces: "{{ ['kube-system'] if fluentd_namespace == 'kube-system' and not fluentd_level else [] }}"

# Any other namespace was named for this purpose.
- name: Check that kube-system is not opened to privileged pods by default
  ansible.builtin.assert:
    that: fluentd_namespace != 'kube-system' or level == 'privileged'
    fail_msg: kube-system has the Pod Security level {{ level }}, which forbids Fluentd's host paths. Set fluentd_namespace to a namespace of its own.
    quiet: true
  vars:
    level: "{{ fluentd_level or kube_api_default_levels['kube-system'] | default('privileged') }}"

- name: Have the server check fluentd_resources, fluentd_tolerations and fluentd_env
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    namespace: "{{ fluentd_namespace }}"
    template: [namespace.yml.j2, daemonset.yml.j2]
    apply: true
    server_side_apply: { field_manager: tsible-fluentd, force_conflicts: true }
  check_mode: true
  diff: false
  changed_when: false

- name: Allow host paths in the namespace
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    template: namespace.yml.j2

- name: Apply the DaemonSet and its account
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    namespace: "{{ fluentd_namespace }}"
    template: [access.yml.j2, daemonset.yml.j2]
    apply: true
    server_side_apply: { field_manager: tsible-fluentd, force_conflicts: true }

- name: Look for nodes
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Node
    hidden_fields: [metadata.managedFields, status]
  register: fluentd_nodes

# The server accepts a DaemonSet whose pods it then refuses.
- name: Check the pods
  ansible.builtin.import_tasks: verify.yml
  when: fluentd_nodes.resources is truthy and not ansible_check_mode
