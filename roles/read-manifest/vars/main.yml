_manifest_is_remote: "{{ manifest_source is match('https?://') }}"
_manifest_path: "{{ manifest_source | regex_replace('^file://', '') }}"
_manifest_project_file: "{{ '' if _manifest_is_remote else query('ansible.builtin.first_found', [_manifest_path], skip=true) | first | default('') }}"
_manifest_digest: "{{ (['sha256'] + (manifest_checksum | lower).split(':'))[-2:] }}"

_manifest_text: >-
  {{ _manifest_download.content if _manifest_is_remote
     else lookup('ansible.builtin.file', _manifest_project_file, rstrip=false) if _manifest_project_file
     else _manifest_host_file.content | b64decode }}
