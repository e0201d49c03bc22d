argocd_is_remote: "{{ argocd_install_url is match('https?://') }}"
argocd_path: "{{ argocd_install_url | regex_replace('^file://', '') }}"
argocd_project_file: "{{ '' if argocd_is_remote else query('ansible.builtin.first_found', [argocd_path], skip=true) | first | default('') }}"
argocd_digest: "{{ (['sha256'] + (argocd_install_checksum | lower).split(':'))[-2:] }}"
argocd_apply: { field_manager: tsible-argocd, force_conflicts: true }

argocd_text: >-
  {{ argocd_download.content if argocd_is_remote
     else lookup('ansible.builtin.file', argocd_project_file, rstrip=false) if argocd_project_file
     else argocd_host_file.content | b64decode }}

# The manifest expects the namespace argocd. The module drops the namespace of an object that has none in the API.
argocd_objects: >-
  {%- set objects = [] -%}
  {%- set here = {'namespace': argocd_namespace | string} -%}
  {%- for object in argocd_documents if not (object.kind == 'Namespace' and object.metadata.name == 'argocd') -%}
    {%- set subjects = [] -%}
    {%- for subject in object.subjects | default([], true) -%}
      {%- set _ = subjects.append(subject | combine(here) if subject.namespace | default('') == 'argocd' else subject) -%}
    {%- endfor -%}
    {%- set _ = objects.append(object | combine(
          {'metadata': object.metadata | combine(here)}, {'subjects': subjects} if subjects else {})) -%}
  {%- endfor -%}
  {{ objects }}
