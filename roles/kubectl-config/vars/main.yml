kubectl_config_source: "{{ kubectl_config_source_file.content | b64decode | from_yaml }}"
kubectl_config_old: "{{ kubectl_config_dest_file.content | default('') | b64decode | from_yaml or {} }}"

kubectl_config_from: >-
  {{ kubectl_config_source.contexts | selectattr('name', 'eq', kubectl_config_source['current-context']) | first }}
kubectl_config_name: "{{ (kubectl_config_context or kubectl_config_from.name) | string }}"
kubectl_config_entries: "{{ lookup('ansible.builtin.template', 'entries.yml.j2') | from_yaml }}"

# The old file, with our three entries in the places of their namesakes or else at the end.
kubectl_config_new: >-
  {%- set config = {'apiVersion': 'v1', 'kind': 'Config'} | combine(kubectl_config_old) -%}
  {%- for section, entry in kubectl_config_entries.items() -%}
    {%- set entries = [] -%}
    {%- for old in config[section] | default([], true) -%}
      {%- set _ = entries.append(entry if old.name == entry.name else old) -%}
    {%- endfor -%}
    {%- set _ = config.update({section: entries if entry in entries else entries + [entry]}) -%}
  {%- endfor -%}
  {%- if kubectl_config_use_context | bool or not config['current-context'] | default('') -%}
    {%- set _ = config.update({'current-context': kubectl_config_name}) -%}
  {%- endif -%}
  {{ config }}

# The old file without our context, and without its cluster and user unless another context needs them.
kubectl_config_without: >-
  {%- set config = kubectl_config_old | combine({}) -%}
  {%- set others = config.contexts | default([], true) | rejectattr('name', 'eq', kubectl_config_name) | list -%}
  {%- for part in ['context', 'cluster', 'user'] if config[part ~ 's'] | default([], true)
        and kubectl_config_name not in others | map(attribute='context.' ~ part, default='') -%}
    {%- set _ = config.update({part ~ 's': config[part ~ 's'] | rejectattr('name', 'eq', kubectl_config_name) | list}) -%}
  {%- endfor -%}
  {{ config | combine({'current-context': ''} if config['current-context'] | default('') == kubectl_config_name else {}) }}

# The user's other contexts that refer to an entry which would change.
kubectl_config_clashes: >-
  {%- set names = [] -%}
  {%- for other in kubectl_config_old.contexts | default([], true) if other.name != kubectl_config_name -%}
    {%- for part in ['cluster', 'user'] if other.context[part] | default('') == kubectl_config_name
          and kubectl_config_entries[part ~ 's'] not in kubectl_config_old[part ~ 's'] | default([], true) -%}
      {%- set _ = names.append(other.name) -%}
    {%- endfor -%}
  {%- endfor -%}
  {{ names | unique }}

# The server answers this for anyone whom it knows, whatever their rights, and stores nothing.
kubectl_config_probe:
  apiVersion: authorization.k8s.io/v1
  kind: SelfSubjectAccessReview
  spec:
    resourceAttributes: { verb: get, resource: namespaces }
