- name: Create the namespace
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    kind: Namespace
    name: "{{ argocd_namespace }}"
    definition:
      metadata:
        labels:
          app: argocd

# The server's reply holds the keys that Argo CD has put there.
- name: Apply the Secrets
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    definition: "{{ argocd_objects | selectattr('kind', 'eq', 'Secret') | list }}"
    apply: true
    server_side_apply: "{{ argocd_apply }}"
    hidden_fields: [data, metadata.annotations, metadata.managedFields]

- name: Apply the other objects
  kubernetes.core.k8s:
    kubeconfig: "{{ kubeconfig_path }}"
    definition: "{{ argocd_objects | rejectattr('kind', 'eq', 'Secret') | list }}"
    apply: true
    server_side_apply: "{{ argocd_apply }}"
    hidden_fields: [metadata.managedFields]
