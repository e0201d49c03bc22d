- name: List the objects of Argo CD's own kinds
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    api_version: "{{ item.group }}/{{ item.versions[0].name }}"
    kind: "{{ item.names.kind }}"
    hidden_fields: [spec, status, metadata.managedFields]
  loop: "{{ argocd_objects | selectattr('kind', 'eq', 'CustomResourceDefinition') | map(attribute='spec') | list }}"
  loop_control:
    label: "{{ item.names.kind }}"
  register: argocd_custom

# Deleting a CRD deletes its objects, and an Application may take all that it has deployed with it.
- name: Check that no application is left
  ansible.builtin.assert:
    that: left == []
    fail_msg: "Argo CD still has {{ left | join(', ') }}. Delete them first. Nothing was changed."
    quiet: true
  vars:
    found: "{{ argocd_custom.results | map(attribute='resources') | flatten }}"
    # Argo CD makes that project by itself.
    left: >-
      {{ found | map(attribute='kind') | zip(found | map(attribute='metadata.namespace', default=''), found | map(attribute='metadata.name'))
         | map('join', '/') | reject('eq', 'AppProject/' ~ argocd_namespace ~ '/default') | list }}

- name: Read the manifest's bindings
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    api_version: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    name: "{{ item }}"
  loop: "{{ argocd_objects | selectattr('kind', 'eq', 'ClusterRoleBinding') | map(attribute='metadata.name') | list }}"
  register: argocd_bindings

- name: Check that the cluster-wide objects belong to this namespace's Argo CD
  ansible.builtin.assert:
    that: namespaces == [] or argocd_namespace in namespaces
    fail_msg: "argocd_namespace is {{ argocd_namespace }}, and Argo CD runs in {{ namespaces | unique | join(', ') }}. Nothing was changed."
    quiet: true
  vars:
    namespaces: >-
      {{ argocd_bindings.results | map(attribute='resources') | flatten | map(attribute='subjects', default=[]) | flatten
         | map(attribute='namespace', default='') | select | list }}

- name: Delete the objects
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    definition: "{{ argocd_objects | rejectattr('kind', 'eq', 'Namespace') | reverse | list }}"
    state: absent
    hidden_fields: [data, spec, metadata.annotations, metadata.managedFields]

- name: Look for the namespace
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Namespace
    name: "{{ argocd_namespace }}"
  register: argocd_place

- name: Take the label off the namespace
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Namespace
    name: "{{ argocd_namespace }}"
    definition: { metadata: { labels: { app: null } } }
  when: argocd_place.resources[0].metadata.labels.app | default('') == 'argocd'
