- name: Wait for a pod on each node
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    api_version: apps/v1
    kind: DaemonSet
    namespace: "{{ fluentd_namespace }}"
    name: fluentd-es
  register: fluentd_daemonset
  until: fluentd_daemonset is failed or fluentd_has_pods
  retries: "{{ fluentd_wait_timeout | int // 2 + 1 }}"
  delay: 2
  ignore_errors: true

- name: Ask why pods are missing
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Event
    namespace: "{{ fluentd_namespace }}"
    field_selectors: [involvedObject.kind=DaemonSet, involvedObject.name=fluentd-es, type=Warning]
  register: fluentd_events
  when: fluentd_daemonset is failed

- name: Report the missing pods
  ansible.builtin.fail:
    msg: >-
      The DaemonSet fluentd-es lacks pods.
      {{ fluentd_events.resources | map(attribute='message') | list | last
         | default(fluentd_daemonset.msg | default('The cluster gives no reason.')) }}
  when: fluentd_daemonset is failed

- name: Wait until the pods are ready
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    api_version: apps/v1
    kind: DaemonSet
    namespace: "{{ fluentd_namespace }}"
    name: fluentd-es
    wait: true
    wait_timeout: "{{ fluentd_wait_timeout }}"
  when: fluentd_wait_ready | bool
