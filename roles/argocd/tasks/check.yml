- name: Check the variables
  vars:
    rules:
      - text: argocd_namespace must be the name of a namespace.
        holds: "{{ argocd_namespace | string is match('[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$') }}"
      - text: argocd_version must be a release, such as 3.5.1.
        holds: "{{ argocd_version | string is match('v?[0-9]+[.][0-9]+[.][0-9]+') }}"
      - text: argocd_admin_password must be a string of at most 72 bytes.
        holds: "{{ argocd_admin_password is string and argocd_admin_password | b64encode | length <= 96 }}"
  ansible.builtin.assert:
    that: rules | rejectattr('holds') | list == []
    fail_msg: "{{ rules | rejectattr('holds') | map(attribute='text') | join(' ') }}"
    quiet: true
  when: argocd_enabled | bool

- name: Find the host that talks to the cluster
  ansible.builtin.import_role:
    name: kube-api
    tasks_from: check
  when: argocd_enabled | bool

- name: Read argocd_install_url
  ansible.builtin.import_role:
    name: read-manifest
  vars:
    manifest_source: "{{ argocd_install_url }}"
    manifest_checksum: "{{ argocd_checksum }}"
    manifest_source_name: argocd_install_url
    manifest_checksum_name: argocd_install_checksum
  when: kube_api_is_caller and argocd_enabled | bool
  delegate_to: "{{ kubeconfig_host }}"
