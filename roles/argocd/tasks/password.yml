- name: Read the stored hash
  kubernetes.core.k8s_info:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Secret
    namespace: "{{ argocd_namespace }}"
    name: argocd-secret
  register: argocd_secret
  no_log: true

# A merge patch, because the next apply would remove keys that were applied under the manifest's own manager.
- name: Store a hash of argocd_admin_password
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Secret
    namespace: "{{ argocd_namespace }}"
    name: argocd-secret
    merge_type: [merge]
    definition:
      stringData:
        admin.password: "{{ argocd_admin_password | password_hash('bcrypt', rounds=10, ident='2a') }}"
        admin.passwordMtime: "{{ now(utc=true, fmt='%Y-%m-%dT%H:%M:%SZ') }}"
  vars:
    stored: "{{ argocd_secret.resources[0].data['admin.password'] | default('') | b64decode }}"
  when: >-
    stored is not match('[$]2[aby][$](0[4-9]|1[0-9])[$][./A-Za-z0-9]{53}$')
    or stored != argocd_admin_password | password_hash('bcrypt', stored[7:29], rounds=stored[4:6] | int, ident=stored[1:3])
  no_log: true
