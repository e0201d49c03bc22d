kubeconfig_path: /etc/kubernetes/admin.conf
fluentd_state: "{{ state if state is defined and 'state' not in hostvars[inventory_hostname] else 'present' }}"
cluster_logging: true
kube_node_name: ""
kube_config_dir: /etc/kubernetes
kube_manifest_dir: "{{ kube_config_dir }}/manifests"
kube_addons_dir: "{{ kube_config_dir }}/addons"

fluentd_namespace: kube-system
fluentd_image: fluent/fluentd-kubernetes-daemonset:v1.19.3-debian-elasticsearch8-1.1
fluentd_image_pull_policy: IfNotPresent
fluentd_log_format: cri
fluentd_elasticsearch_host: elasticsearch-logging.kube-system.svc{{ '.' ~ dns_domain if dns_domain is defined else '' }}
fluentd_elasticsearch_port: 9200
fluentd_elasticsearch_scheme: http
fluentd_env: {}
fluentd_env_secret: ""
fluentd_tolerations:
  - operator: Exists
fluentd_resources:
  requests: { cpu: 100m, memory: 200Mi }
  limits: { memory: 512Mi }
fluentd_wait_ready: false
fluentd_wait_timeout: 120
