# A namespace without a label has the API server's default level, which only a refused pod reveals.
# A mirror pod needs no service account, so it gets as far as Pod Security Admission.
- name: Try a privileged pod in the namespaces that have no level
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    definition:
      apiVersion: v1
      kind: Pod
      metadata: { name: psp-trial, namespace: "{{ item }}", annotations: { kubernetes.io/config.mirror: trial } }
      spec: { nodeName: psp-trial, hostPID: true, containers: [{ name: trial, image: trial }] }
    apply: true
    server_side_apply: "{{ psp_apply }}"
  loop: "{{ [] if psp_namespaces is defined else psp_asked | list }}"
  when: psp_labels.enforce not in psp_live[item].labels | default({})
  register: psp_trials
  check_mode: true
  diff: false
  changed_when: false
  failed_when: psp_trials is failed and psp_trials.msg is not search('(?i)forbidden|denied|not found')

# An old server ignores the labels, and they are in place when it is upgraded.
- name: Label the namespaces for Pod Security Admission
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    template: namespaces.yml.j2
  when: psp_levels is truthy

- name: Apply the policies, and grant each namespace its own
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    template: [policies.yml.j2, grants.yml.j2]
    apply: true
    server_side_apply: "{{ psp_apply }}"
  when: psp_policies.api_found and psp_levels is truthy
