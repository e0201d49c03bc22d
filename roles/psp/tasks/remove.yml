- name: Give the namespaces the labels that they had
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Namespace
    name: "{{ item }}"
    definition:
      metadata:
        labels: "{{ restored }}"
        annotations: "{{ {psp_record: none} }}"
  loop: "{{ psp_asked | map('string') | select('in', psp_live) | list }}"
  vars:
    record: "{{ psp_live[item].annotations[psp_record] | default('') }}"
    restored: "{{ record | from_json if record else {psp_labels.enforce: none, psp_labels.warn: none} }}"
  # Without a record the labels are not the role's, unless they are exactly what psp_namespaces says.
  when: record is truthy or (psp_namespaces is defined and psp_live[item].labels[psp_labels.enforce] | default('') == psp_asked[item] | default(none))

- name: Remove the policies and their grants
  when: psp_policies.api_found and psp_asked is truthy
  block:
    - name: Delete the grants
      kubernetes.core.k8s:
        kubeconfig: "{{ kubeconfig_path }}"
        template: grants.yml.j2
        state: absent

    - name: List the grants of other namespaces
      kubernetes.core.k8s_info:
        kubeconfig: "{{ kubeconfig_path }}"
        api_version: rbac.authorization.k8s.io/v1
        kind: Role
        field_selectors: [metadata.name=pod-security]
      register: psp_grants

    - name: Delete the policies that no namespace uses
      kubernetes.core.k8s:
        kubeconfig: "{{ kubeconfig_path }}"
        api_version: policy/v1beta1
        kind: PodSecurityPolicy
        name: pod-security-{{ item }}
        state: absent
      loop: "{{ psp_order }}"
      when: >-
        'pod-security-' ~ item not in psp_grants.resources | rejectattr('metadata.namespace', 'in', psp_asked)
        | map(attribute='rules') | flatten | map(attribute='resourceNames', default=[]) | flatten
