fluentd_parser: |
  <parse>
  {% if fluentd_log_format == 'cri' %}
    @type cri
  {% else %}
    @type json
    time_format %Y-%m-%dT%H:%M:%S.%NZ
  {% endif %}
  </parse>

# The runtime writes a long line in pieces, all but the last tagged P. Pieces whose end does not come are sent on as they are.
fluentd_partial_lines: |
  {% if fluentd_log_format == 'cri' %}
  <filter kubernetes.**>
    @type concat
    key message
    separator ""
    partial_key logtag
    partial_value P
    stream_identity_key stream
    use_first_timestamp true
    timeout_label @UNFINISHED_LINES
  </filter>
  <label @UNFINISHED_LINES>
    <filter **>
      @type record_transformer
      remove_keys logtag
    </filter>
    <match **>
      @type relabel
      @label @ROOT
    </match>
  </label>
  {% else %}
  <filter kubernetes.**>
    @type concat
    key log
    separator ""
    multiline_end_regexp /\n\z/
    stream_identity_key stream
    use_first_timestamp true
    flush_interval 0
  </filter>
  {% endif %}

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

fluentd_level: "{{ fluentd_place.resources[0].metadata.labels['pod-security.kubernetes.io/enforce'] | default(none) }}"
# The annotation that holds the namespace's level as it was before the role changed it.
fluentd_record: tsible-fluentd/previous-level

fluentd_old_files: "{{ fluentd_old.results | selectattr('stat.exists') | map(attribute='item') | list }}"
fluentd_node_names: >-
  {{ [kube_node_name] if kube_node_name else [fluentd_hostname.stdout, fluentd_hostname.stdout.split('.')[0], inventory_hostname] }}
fluentd_node: "{{ fluentd_node_names | map('lower') | select('in', fluentd_nodes.resources | map(attribute='metadata.name') | list) | first | default('') }}"

# The restart count of each container that is ready, in a pod that is not being deleted.
fluentd_ready_containers: >-
  {{ fluentd_pods.resources | selectattr('metadata.deletionTimestamp', 'undefined') | map(attribute='status.containerStatuses', default=[])
     | flatten | selectattr('ready') | map(attribute='restartCount') | list }}
fluentd_later_containers: >-
  {{ fluentd_pods_later.resources | selectattr('metadata.deletionTimestamp', 'undefined') | map(attribute='status.containerStatuses', default=[])
     | flatten | selectattr('ready') | map(attribute='restartCount') | list }}
