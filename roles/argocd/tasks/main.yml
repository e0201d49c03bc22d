- name: Set up Argo CD
  when: argocd_enabled | bool
  block:
    - name: Check the variables
      ansible.builtin.import_tasks: check.yml

    - name: Find the cluster
      ansible.builtin.import_role:
        name: kube-api

    - name: Apply the manifest
      ansible.builtin.import_tasks: install.yml
      when: kube_api_is_caller and argocd_state == 'present'
      delegate_to: "{{ kubeconfig_host }}"

    - name: Set the password
      ansible.builtin.import_tasks: password.yml
      when: kube_api_is_caller and argocd_state == 'present' and argocd_admin_password is truthy
      delegate_to: "{{ kubeconfig_host }}"

    - name: Remove Argo CD
      ansible.builtin.import_tasks: remove.yml
      when: kube_api_is_caller and argocd_state == 'absent'
      delegate_to: "{{ kubeconfig_host }}"
