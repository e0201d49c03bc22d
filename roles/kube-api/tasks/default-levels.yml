# A namespace without a label has the API server's default level, which only a refused pod reveals.
# A mirror pod needs no service account, so it gets as far as Pod Security Admission.
- name: Try a privileged pod in the namespaces that have no level
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    definition:
      apiVersion: v1
      kind: Pod
      metadata: { name: level-trial, namespace: "{{ item }}", annotations: { kubernetes.io/config.mirror: trial } }
      spec: { nodeName: level-trial, hostPID: true, containers: [{ name: trial, image: trial }] }
    apply: true
    server_side_apply: { field_manager: tsible-trial }
  loop: "{{ kube_api_unlabelled_namespaces }}"
  register: _kube_api_trials
  check_mode: true
  diff: false
  changed_when: false
  failed_when: _kube_api_trials is failed and _kube_api_trials.msg is not search('(?i)forbidden|denied|not found')

- name: Note their levels
  ansible.builtin.set_fact:
    kube_api_default_levels: >-
      {{ dict(kube_api_unlabelled_namespaces | zip(_kube_api_trials.results | default([]) | map(attribute='msg', default='')
              | map('regex_findall', 'violates PodSecurity \W*(\w+):') | map('first') | map('default', 'privileged'))) }}
