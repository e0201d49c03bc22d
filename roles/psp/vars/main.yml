psp_order: [privileged, baseline, restricted]
psp_labels: { enforce: pod-security.kubernetes.io/enforce, warn: pod-security.kubernetes.io/warn }
# The annotation that holds a namespace's labels as they were before the role first changed them.
psp_record: tsible-psp/previous-labels
psp_apply: { field_manager: tsible-psp, force_conflicts: true }

psp_asked: "{{ psp_namespaces | default({'kube-system': 'privileged', 'default': 'baseline'}) }}"
psp_live: "{{ dict(psp_found.resources | map(attribute='metadata.name') | zip(psp_found.resources | map(attribute='metadata'))) }}"
psp_labelled: >-
  {{ psp_live | dict2items | selectattr('value.labels', 'defined') | selectattr('value.labels', 'contains', psp_labels.enforce) | map(attribute='key') | list }}

# A level from psp_namespaces is set as it is. One of the role's own is left out where the namespace has a stricter one.
psp_levels: >-
  {%- set levels = {} -%}
  {%- for name, level in psp_asked.items() -%}
    {%- set current = psp_live[name].labels[psp_labels.enforce] | default(kube_api_default_levels[name] | default('privileged')) -%}
    {%- if psp_namespaces is defined or psp_state == 'absent' or current not in psp_order[psp_order.index(level) + 1:] -%}
      {%- set _ = levels.update({name | string: level}) -%}
    {%- endif -%}
  {%- endfor -%}
  {{ levels }}
