fluentd_parser: |
  <parse>
  {% if fluentd_log_format == 'cri' %}
    @type cri
  {% else %}
    @type json
    time_format %Y-%m-%dT%H:%M:%S.%NZ
  {% endif %}
  </parse>

fluentd_base_env:
  FLUENT_ELASTICSEARCH_HOST: "{{ fluentd_elasticsearch_host }}"
  FLUENT_ELASTICSEARCH_PORT: "{{ fluentd_elasticsearch_port }}"
  FLUENT_ELASTICSEARCH_SCHEME: "{{ fluentd_elasticsearch_scheme }}"
  # Fluentd would otherwise log about its own logs, without end.
  FLUENT_CONTAINER_TAIL_EXCLUDE_PATH: /var/log/containers/fluentd-es-*

fluentd_live: "{{ fluentd_daemonset.resources[0] }}"
fluentd_has_pods: >-
  {{ fluentd_live.status.observedGeneration | default(0) >= fluentd_live.metadata.generation
     and fluentd_live.status.currentNumberScheduled >= fluentd_live.status.desiredNumberScheduled }}
